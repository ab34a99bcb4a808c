// Remembered devices. Each is a record of 32-bit words: its number of entries, then one entry a link.
// An entry is a sector times 256, plus a code for what is known of the link.
import { at, get, set } from "../../math/lanes";
import { allocateArray, create, mark, reserve, rewind } from "../../core/addresses";
import { SIGNATURE_OFFSET_DB } from "./centroid";
import { Evidence } from "./evidence";

export const HEADER_WORDS = 1;
/** Codes up to this are the chance of an unknown link, in 64ths. Higher ones are a measured margin, in steps. */
const SURE = 64;
const MARGIN_STEP_DB: f32 = 0.5;
/** The signature expected of an unknown link that is strong. */
const UNKNOWN_SIGNATURE_DB: f32 = 8;
/** Past this the oldest records go, whatever sectors still list them. */
const ARCHIVE_WORDS = 64 << 20;


@unmanaged
export class Archive {
  sectors: i32;
  /** Devices that each sector lists. */
  depth: i32;
  /** i32[sectors]: the records in which each sector is more likely strong than not. */
  members: usize;
  /** [sector][depth], as rings: the latest of those records, by address, and their outlines (u64). */
  record: usize;
  outline: usize;
  /** The records, oldest first. They come last in the arena, so that they can grow in place. */
  words: usize;
  length: i32;
  /** `length` after the last `forget`. */
  kept: i32;
}

export function chanceOf(code: i32): f32 {
  return <f32>min(code, SURE) / <f32>SURE;
}

export function signatureOf(code: i32): f32 {
  if (code <= SURE) return UNKNOWN_SIGNATURE_DB * chanceOf(code);
  return SIGNATURE_OFFSET_DB + MARGIN_STEP_DB * <f32>(code - SURE - 1);
}

function isMember(entry: i32): bool {
  return (entry & 255) > SURE / 2;
}

/** An outline is a set of sectors hashed into 64 bits, so that two devices can be compared in one step. */
export function outlineBit(sector: i32): u64 {
  return (<u64>1) << ((<u32>sector * 0x9e3779b1) >>> 26);
}

export function createArchive(sectors: i32, depth: i32): Archive {
  const archive = create<Archive>();
  archive.sectors = sectors;
  archive.depth = depth;
  archive.members = allocateArray<i32>(sectors);
  archive.record = reserve(4.0 * sectors * depth);
  archive.outline = reserve(8.0 * sectors * depth);
  archive.words = mark();
  return archive;
}

/** Frees all that was allocated after the archive, and makes room for `words` more. Returns where they go. */
export function extendArchive(archive: Archive, words: i32): usize {
  rewind(archive.words);
  // `reserve` clears the end of its block, so the block must end beyond the records.
  reserve(4.0 * archive.length + 4.0 * words + 32);
  return at<i32>(archive.words, archive.length);
}

/** Takes in the record that lies just past the last one. */
function admit(archive: Archive): void {
  const record = at<i32>(archive.words, archive.length);
  const words = HEADER_WORDS + get<i32>(record, 0);
  const depth = archive.depth;
  let outline: u64 = 0;
  for (let n = HEADER_WORDS; n < words; n++) {
    const entry = get<i32>(record, n);
    if (isMember(entry)) outline |= outlineBit(entry >>> 8);
  }
  for (let n = HEADER_WORDS; n < words; n++) {
    const entry = get<i32>(record, n);
    if (!isMember(entry)) continue;
    const v = entry >>> 8;
    const members = get<i32>(archive.members, v);
    set<i32>(archive.members, v, members + 1);
    const place = v * depth + (members % depth);
    set<usize>(archive.record, place, record);
    set<u64>(archive.outline, place, outline);
  }
  archive.length += words;
}

/** Adds the devices of a frame, with `chance`: f32[unknown links]. The archive must have room. */
export function remember(archive: Archive, frame: Evidence, chance: usize): void {
  for (let j = 0; j < frame.devices; j++) {
    const record = at<i32>(archive.words, archive.length);
    let n = HEADER_WORDS;
    for (let k = frame.firstMeasured(j), end = frame.firstMeasured(j + 1); k < end; k++) {
      const steps = <i32>((get<f32>(frame.signature, k) - SIGNATURE_OFFSET_DB) / MARGIN_STEP_DB + 0.5);
      set<i32>(record, n++, (get<i32>(frame.measuredSector, k) << 8) | (SURE + 1 + min(steps, 254 - SURE)));
    }
    for (let k = frame.firstUnknown(j), end = frame.firstUnknown(j + 1); k < end; k++) {
      const code = <i32>(get<f32>(chance, k) * <f32>SURE + 0.5);
      set<i32>(record, n, (get<i32>(frame.unknownSector, k) << 8) | code);
      n += <i32>(code > 1);
    }
    set<i32>(record, 0, n - HEADER_WORDS);
    admit(archive);
  }
}

/** Drops the records that no sector lists any more. What the sectors list stays the same. */
export function forget(archive: Archive): void {
  extendArchive(archive, 0);
  const later = reserve(4.0 * archive.sectors);
  memory.copy(later, archive.members, (<usize>archive.sectors) << 2);
  memory.fill(archive.members, 0, (<usize>archive.sectors) << 2);
  const length = archive.length;
  archive.length = 0;
  for (let start = 0; start < length;) {
    const record = at<i32>(archive.words, start);
    const words = HEADER_WORDS + get<i32>(record, 0);
    let listed = false;
    for (let n = HEADER_WORDS; n < words; n++) {
      const entry = get<i32>(record, n);
      if (!isMember(entry)) continue;
      const remaining = get<i32>(later, entry >>> 8);
      set<i32>(later, entry >>> 8, remaining - 1);
      if (remaining <= archive.depth) listed = true;
    }
    if (listed && length - start <= ARCHIVE_WORDS) {
      memory.copy(at<i32>(archive.words, archive.length), record, (<usize>words) << 2);
      admit(archive);
    }
    start += words;
  }
  archive.kept = archive.length;
}

// The host knows an archive by its address: a class in an exported signature would bring in the runtime.

export function openArchive(sectors: i32, depth: i32): usize {
  return changetype<usize>(createArchive(sectors, depth));
}

export function makeArchiveRoom(archive: usize, words: i32): usize {
  return extendArchive(changetype<Archive>(archive), words);
}

/** Takes in `count` words of saved records, written where `makeArchiveRoom` said. False if they are damaged. */
export function restoreArchive(address: usize, count: i32): bool {
  const archive = changetype<Archive>(address);
  for (const end = archive.length + count; archive.length < end; admit(archive)) {
    const record = at<i32>(archive.words, archive.length);
    const entries = get<i32>(record, 0);
    if (entries < 1 || entries > end - archive.length - HEADER_WORDS) return false;
    for (let n = 0; n < entries; n++) {
      if (get<i32>(record, HEADER_WORDS + n) >>> 8 >= archive.sectors) return false;
    }
  }
  archive.kept = archive.length;
  return true;
}

export function trimArchive(archive: usize): void {
  forget(changetype<Archive>(archive));
}

export function archiveLength(archive: usize): i32 {
  return changetype<Archive>(archive).length;
}

export function archiveWords(archive: usize): usize {
  return changetype<Archive>(archive).words;
}
