// A classifier's memory as bytes: one line of JSON, padded to whole words, then its arrays, then a checksum of it all.
import * as z from "zod";
import { InputError, quote } from "../../base/errors.ts";
import { purposeOf } from "../../kernels/random.ts";
import type { Site } from "../sites/read.ts";
import { surveySchema } from "../survey.ts";

/** Format 1 differs only in what it lacks: the count of captures, the sites' shares and the frames learned. */
const FORMAT = 2;
const OPENING = '{"rachlab":"link memory","format":';
const TYPES = { f32: Float32Array, i32: Int32Array };

const headerSchema = z.object({
  method: z.string(),
  sites: z.number(),
  siteHash: z.number(),
  sectors: z.number().int().min(1),
  thresholdDb: z.number(),
  survey: surveySchema,
  arrays: z.array(z.tuple([z.string(), z.enum(["f32", "i32"]), z.number().int().min(0)])),
});

export interface Memory extends Omit<z.output<typeof headerSchema>, "arrays"> {
  arrays: Record<string, Float32Array | Int32Array>;
}

/** Changes with the names, order and positions of the sites. */
export function hashSites(sites: readonly Site[]): number {
  return purposeOf(JSON.stringify(sites.map(({ id, xM, yM }) => [id, xM, yM])));
}

/** FNV-1a over all words but the last. */
function checksum(words: Int32Array): number {
  let hash = 0x811c9dc5;
  for (let n = 0; n < words.length - 1; n++) hash = Math.imul(hash ^ words[n], 0x01000193);
  return hash;
}

export function encodeMemory({ arrays, ...facts }: Memory): Uint8Array {
  const entries = Object.entries(arrays);
  const listed = entries.map(([name, array]) => [
    name,
    array instanceof Int32Array ? "i32" : "f32",
    array.length,
  ]);
  const line = new TextEncoder().encode(
    JSON.stringify({ rachlab: "link memory", format: FORMAT, ...facts, arrays: listed }),
  );
  let offset = 4 * Math.floor(line.length / 4) + 4;
  const bytes = new Uint8Array(entries.reduce((sum, [, array]) => sum + array.byteLength, offset + 4));
  bytes.fill(32, 0, offset).set(line);
  bytes[offset - 1] = 10;
  for (const [, array] of entries) {
    bytes.set(new Uint8Array(array.buffer, array.byteOffset, array.byteLength), offset);
    offset += array.byteLength;
  }
  const words = new Int32Array(bytes.buffer);
  words[words.length - 1] = checksum(words);
  return bytes;
}

function parseHeader(line: string): z.output<typeof headerSchema> | undefined {
  try {
    return headerSchema.parse(JSON.parse(line));
  } catch {
    return undefined;
  }
}

export function decodeMemory(given: Uint8Array, name: string): Memory {
  const bytes = given.byteOffset % 4 === 0 ? given : new Uint8Array(given);
  let offset = bytes.subarray(0, 2 ** 20).indexOf(10) + 1;
  const line = new TextDecoder().decode(bytes.subarray(0, offset));
  if (!line.startsWith(OPENING)) throw new InputError(`${name}: is not a memory saved by links classify`);
  const format = Number.parseInt(line.slice(OPENING.length));
  if (!(format >= 1 && format <= FORMAT))
    throw new InputError(`${name}: has format ${format}, but this version reads formats 1 to ${FORMAT}`);

  const header = parseHeader(line);
  const words = new Int32Array(bytes.buffer, bytes.byteOffset, bytes.length >> 2);
  const size = header?.arrays.reduce((sum, [, , length]) => sum + 4 * length, offset + 4);
  if (!header || offset % 4 !== 0 || size !== bytes.length || words.at(-1) !== checksum(words)) {
    throw new InputError(`${name}: is damaged or cut short; delete it to start a new memory`);
  }
  const arrays = header.arrays.map(([key, type, length]) => {
    const array = new TYPES[type](bytes.buffer as ArrayBuffer, bytes.byteOffset + offset, length);
    offset += 4 * length;
    return [key, array] as const;
  });
  return { ...header, arrays: Object.fromEntries(arrays) };
}

type Identity = Omit<Memory, "survey" | "arrays">;

/** Refuses a memory that was learned by another method or on another network. */
export function checkMemory(memory: Identity, now: Identity, name: string): void {
  const refuse = (difference: string): never => {
    throw new InputError(`${name}: was saved ${difference}; match it, or use another memory file`);
  };
  for (const key of ["method", "sites", "sectors", "thresholdDb"] as const) {
    const what = key === "thresholdDb" ? "threshold" : key;
    if (memory[key] !== now[key]) refuse(`with ${what} ${quote(memory[key])}, not ${quote(now[key])}`);
  }
  if (memory.siteHash !== now.siteHash) refuse("for sites with other names, positions or order");
}
