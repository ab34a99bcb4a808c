// Messages on standard input and output. Each is its kind and the length of its body, as two u32, and then that body.
// The two sides take turns. python/rachlab/_engine.py is the other one.
import { read, readSync, writeSync } from "node:fs";
import { promisify } from "node:util";

export enum Kind {
  /** From the client: a request in JSON, and the two binary ones of cells.ts. */
  request,
  reset,
  step,
  /** From the client, at any time: give up the work in hand, and then send this body back bare. */
  stop,
  /** From either side. */
  answer,
  /** From the engine: in place of an answer, a `Failure` in JSON. */
  failure,
  /** From the engine while it works: news in JSON, and an observation to act on. The client answers each. */
  news,
  choose,
}

export const HEADER_BYTES = 8;

/** The last message received. A step takes a few microseconds, so nothing is allocated for one. */
export const inbox = {
  bytes: Buffer.allocUnsafeSlow(0),
  /** Its body, as f64. */
  numbers: new Float64Array(0),
  /** Where it ends, and where all that has been read does: a stop may follow at once. */
  end: 0,
  filled: 0,
};

function makeRoom(length: number): void {
  const bytes = Buffer.allocUnsafeSlow(length);
  inbox.bytes.copy(bytes);
  inbox.bytes = bytes;
  inbox.numbers = new Float64Array(bytes.buffer, HEADER_BYTES, (length - HEADER_BYTES) >> 3);
}
makeRoom(2 ** 16);

function count(bytesRead: number): void {
  // The client has gone.
  if (bytesRead === 0) process.exit();
  inbox.filled += bytesRead;
}

function fill(length: number): void {
  if (length > inbox.bytes.length) makeRoom(length);
  const { bytes } = inbox;
  while (inbox.filled < length) count(readSync(0, bytes, inbox.filled, bytes.length - inbox.filled, null));
}

function dropLast(): void {
  if (inbox.filled > inbox.end) inbox.bytes.copyWithin(0, inbox.end, inbox.filled);
  inbox.filled -= inbox.end;
  inbox.end = 0;
}

/** Blocks until the next message is in, which is several times as quick as waking the event loop. */
export function receive(): Kind {
  dropLast();
  fill(HEADER_BYTES);
  fill((inbox.end = HEADER_BYTES + inbox.bytes.readUInt32LE(4)));
  return inbox.bytes.readUInt32LE(0);
}

/** Leaves the event loop running meanwhile, so that the workers of a study can be ended. */
export async function receiveIdly(): Promise<Kind> {
  dropLast();
  if (inbox.filled === 0) count((await promisify(read)(0, inbox.bytes, 0, HEADER_BYTES, null)).bytesRead);
  return receive();
}

/** Good until the next message. */
export const body = (): Buffer => inbox.bytes.subarray(HEADER_BYTES, inbox.end);

export function write(bytes: Uint8Array): void {
  try {
    for (let at = 0; at < bytes.length;) at += writeSync(1, bytes, at, bytes.length - at);
  } catch {
    process.exit();
  }
}

/** A message whose body, from `HEADER_BYTES` on, is yet to be filled. */
export function blank(kind: Kind, length: number): Buffer {
  const message = Buffer.alloc(HEADER_BYTES + length);
  message.writeUInt32LE(kind, 0);
  message.writeUInt32LE(length, 4);
  return message;
}

/** Text comes in pieces, because a large result does not fit in one string. */
export function textMessage(kind: Kind, pieces: Iterable<string>): Buffer {
  const message = Buffer.concat([blank(kind, 0), ...Array.from(pieces, (piece) => Buffer.from(piece))]);
  message.writeUInt32LE(message.length - HEADER_BYTES, 4);
  return message;
}
