// Remembered devices. Each is a record of 32-bit words: its number of entries, then one entry a link.
// An entry is a sector times 256, plus a code for what is known of the link.
import { Mark, Span, allocate, mark, reserve, rewind } from "../../core";
import { Frame, SIGNATURE_OFFSET_DB } from "../frame";

export const HEADER_WORDS = 1;
/** Codes up to this are the chance of an unknown link, in 64ths. Higher ones are a measured margin, in steps. */
const SURE = 64;
const MARGIN_STEP_DB: f32 = 0.5;
/** The signature expected of an unknown link that is strong. */
const UNKNOWN_SIGNATURE_DB: f32 = 8;
/** Past this the oldest records go, whatever sectors still list them. */
const ARCHIVE_WORDS = 64 << 20;

/** Each sector lists up to `depth` devices: the latest in which it is more likely strong than not. */
@unmanaged
export class Archive {
  /** By sector: the devices that it has listed so far. */
  members: Span<i32> = allocate<i32>(this.sectors);
  /** [sector][depth], as rings: the records that it lists, and their outlines. */
  record: Span<Span<i32>> = reserve<Span<i32>>(this.sectors, this.depth);
  outline: Span<u64> = reserve<u64>(this.sectors, this.depth);
  /** The records, oldest first. They come last in the arena, so that they can grow in place. */
  beforeWords: Mark = mark();
  words: Span<i32> = reserve<i32>(0);
  length: i32;
  /** `length` after the last `forget`. */
  kept: i32;

  constructor(
    public sectors: i32,
    public depth: i32,
  ) {}
}

/** The entries of a record end here, and the next record starts. */
export function endOf(record: Span<i32>): Span<i32> {
  return record.from(HEADER_WORDS + record[0]);
}

export function sectorOf(entry: i32): i32 {
  return entry >>> 8;
}

export function codeOf(entry: i32): i32 {
  return entry & 255;
}

export function chanceOf(code: i32): f32 {
  return <f32>min(code, SURE) / <f32>SURE;
}

export function signatureOf(code: i32): f32 {
  if (code <= SURE) return UNKNOWN_SIGNATURE_DB * chanceOf(code);
  return SIGNATURE_OFFSET_DB + MARGIN_STEP_DB * <f32>(code - SURE - 1);
}

function isMember(entry: i32): bool {
  return codeOf(entry) > SURE / 2;
}

/** An outline is a set of sectors hashed into 64 bits, so that two devices can be compared in one step. */
export function outlineBit(sector: i32): u64 {
  return (<u64>1) << ((<u32>sector * 0x9e3779b1) >>> 26);
}

export function createArchive(sectors: i32, depth: i32): Archive {
  return new Archive(sectors, depth);
}

/** Frees all that was allocated after the archive, and makes room for `words` more. Returns where they go. */
export function extendArchive(archive: Archive, words: i32): Span<i32> {
  rewind(archive.beforeWords);
  // `reserve` clears the end of its block, so the block must end beyond the records.
  archive.words = reserve<i32>(archive.length + words + 8);
  return archive.words.from(archive.length);
}

/** Takes in the record that lies just past the last one. */
function admit(archive: Archive): void {
  const record = archive.words.from(archive.length);
  const words = HEADER_WORDS + record[0];
  const depth = archive.depth;
  let outline: u64 = 0;
  for (let n = HEADER_WORDS; n < words; n++) {
    const entry = record[n];
    if (isMember(entry)) outline |= outlineBit(sectorOf(entry));
  }
  for (let n = HEADER_WORDS; n < words; n++) {
    const entry = record[n];
    if (!isMember(entry)) continue;
    const v = sectorOf(entry);
    const members = archive.members[v];
    archive.members[v] = members + 1;
    const place = v * depth + (members % depth);
    archive.record[place] = record;
    archive.outline[place] = outline;
  }
  archive.length += words;
}

/** Adds the devices of a frame, with the chance that each unknown link is strong. The archive must have room. */
export function remember(archive: Archive, frame: Frame, chance: Span<f32>): void {
  for (let j = 0; j < frame.devices; j++) {
    const record = archive.words.from(archive.length);
    let n = HEADER_WORDS;
    for (let k = frame.measured.start[j], end = frame.measured.start[j + 1]; k < end; k++) {
      const steps = <i32>((frame.signature(k) - SIGNATURE_OFFSET_DB) / MARGIN_STEP_DB + 0.5);
      record[n++] = (frame.measured.sector[k] << 8) | (SURE + 1 + min(steps, 254 - SURE));
    }
    for (let k = frame.unknown.start[j], end = frame.unknown.start[j + 1]; k < end; k++) {
      const code = <i32>(chance[k] * <f32>SURE + 0.5);
      // A link that is almost surely weak is overwritten by the next.
      record[n] = (frame.unknown.sector[k] << 8) | code;
      n += <i32>(code > 1);
    }
    record[0] = n - HEADER_WORDS;
    admit(archive);
  }
}

/** Drops the records that no sector lists any more. What the sectors list stays the same. */
export function forget(archive: Archive): void {
  extendArchive(archive, 0);
  // By sector: the records from here on of which it is a member.
  const later = reserve<i32>(archive.sectors);
  later.copy(archive.members, archive.sectors);
  archive.members.clear(archive.sectors);
  const length = archive.length;
  archive.length = 0;
  for (let start = 0; start < length;) {
    const record = archive.words.from(start);
    const words = HEADER_WORDS + record[0];
    let listed = false;
    for (let n = HEADER_WORDS; n < words; n++) {
      const entry = record[n];
      if (!isMember(entry)) continue;
      const remaining = later[sectorOf(entry)];
      later[sectorOf(entry)] = remaining - 1;
      if (remaining <= archive.depth) listed = true;
    }
    if (listed && length - start <= ARCHIVE_WORDS) {
      archive.words.from(archive.length).copy(record, words);
      admit(archive);
    }
    start += words;
  }
  archive.kept = archive.length;
}

/** Takes in `count` words of saved records, written where `extendArchive` said. False if they are damaged. */
export function restoreArchive(archive: Archive, count: i32): bool {
  for (const end = archive.length + count; archive.length < end; admit(archive)) {
    const record = archive.words.from(archive.length);
    const entries = record[0];
    if (entries < 1 || entries > end - archive.length - HEADER_WORDS) return false;
    for (let n = 0; n < entries; n++) {
      if (sectorOf(record[HEADER_WORDS + n]) >= archive.sectors) return false;
    }
  }
  archive.kept = archive.length;
  return true;
}
