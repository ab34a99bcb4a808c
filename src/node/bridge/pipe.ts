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

/** Its body is 8-byte aligned, and good until the next message. */
export interface Message {
  kind: Kind;
  body: Buffer;
}

let inbox = Buffer.allocUnsafeSlow(2 ** 16);

function checked(bytesRead: number): number {
  // The client has gone.
  if (bytesRead === 0) process.exit();
  return bytesRead;
}

/** Blocks until a message is in, which is several times as quick as waking the event loop. `filled` bytes are already. */
export function receive(filled = 0): Message {
  // A stop may follow at once, so nothing is read beyond this message.
  while (filled < HEADER_BYTES) filled += checked(readSync(0, inbox, filled, HEADER_BYTES - filled, null));
  const [kind, length] = [inbox.readUInt32LE(0), inbox.readUInt32LE(4)];
  if (length > inbox.length) inbox = Buffer.allocUnsafeSlow(length);
  for (let at = 0; at < length;) at += checked(readSync(0, inbox, at, length - at, null));
  return { kind, body: inbox.subarray(0, length) };
}

/** Leaves the event loop running meanwhile, so that the workers of a study can be ended. */
export async function receiveIdly(): Promise<Message> {
  const { bytesRead } = await promisify(read)(0, inbox, 0, HEADER_BYTES, null);
  return receive(checked(bytesRead));
}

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
