// The prior from similar devices. Those that share a device's strongest sector are shortlisted by outline,
// then compared link by link, and the nearest vote on its unknown links.
import { Lanes } from "../../math/elementary";
import { at, get, set } from "../../math/lanes";
import { allocateArray, create } from "../../core/addresses";
import { Archive, HEADER_WORDS, chanceOf, outlineBit, signatureOf } from "./archive";
import { Evidence } from "./evidence";
import { Candidates, addCandidates, createCandidates, shortlist } from "./shortlist";

/** Candidates compared link by link, for each neighbour wanted. */
const SHORTLISTED = 2;
/** A neighbour's weight falls by e over this, plus half the difference of the nearest. */
const WIDTH_DB2: f32 = 100;
/** The distance prior keeps this share, and more when there are few candidates: it is worth so many of them. */
const LEAST_SHARE: f32 = 0.02;
const WORTH_CANDIDATES: f32 = 10;


@unmanaged
class Search {
  frame: Evidence;
  candidates: Candidates;
  /** The device in hand, as f32[sectors][known, −2e]: 1 unless its link is unknown, and from its signature. */
  query: usize;
  /** Its Σ e², and the outlines of its measured and unknown links. */
  energy: f32;
  strong: u64;
  possible: u64;
  /** f32[code][E, Q] */
  decoded: usize;
  /** f32[sectors] */
  votes: usize;
  /** u64[neighbours + 1], rising: the bits of a difference, then those of a record's address. */
  nearest: usize;
}

function createSearch(frame: Evidence, candidates: i32, neighbours: i32): Search {
  const s = create<Search>();
  s.frame = frame;
  s.candidates = createCandidates(candidates);
  s.nearest = allocateArray<u64>(neighbours + 1);
  s.votes = allocateArray<f32>(frame.sectors);
  s.query = allocateArray<f32>(frame.sectors, 2);
  for (let v = 0; v < frame.sectors; v++) set<f32>(s.query, 2 * v, 1);
  s.decoded = allocateArray<f32>(256, 2);
  for (let code = 0; code < 256; code++) {
    set<f32>(s.decoded, 2 * code, signatureOf(code));
    set<f32>(s.decoded, 2 * code + 1, chanceOf(code));
  }
  return s;
}

/** Takes device `j` in hand with `held` 1, and puts it down with 0. */
function hold(s: Search, j: i32, held: f32): void {
  const frame = s.frame;
  s.energy = 0;
  s.strong = s.possible = 0;
  for (let k = frame.firstMeasured(j), end = frame.firstMeasured(j + 1); k < end; k++) {
    const v = get<i32>(frame.measuredSector, k);
    const e = get<f32>(frame.signature, k);
    set<f32>(s.query, 2 * v + 1, -2 * e * held);
    s.energy += e * e;
    s.strong |= outlineBit(v);
  }
  for (let k = frame.firstUnknown(j), end = frame.firstUnknown(j + 1); k < end; k++) {
    const v = get<i32>(frame.unknownSector, k);
    set<f32>(s.query, 2 * v, 1 - held);
    set<f32>(s.votes, v, 0);
    s.possible |= outlineBit(v);
  }
}

/** The sector that heard device `j` best, leaving out the site whose sectors start at `skipped`; −1 if there is none. */
function strongestSector(frame: Evidence, j: i32, skipped: i32): i32 {
  let sector = -1;
  let best: f32 = 0;
  for (let k = frame.firstMeasured(j), end = frame.firstMeasured(j + 1); k < end; k++) {
    const v = get<i32>(frame.measuredSector, k);
    if (get<f32>(frame.signature, k) <= best || <u32>(v - skipped) < <u32>frame.sectorsPerSite) continue;
    best = get<f32>(frame.signature, k);
    sector = v;
  }
  return sector;
}

/** Σ (e − E)² over the sectors known for the device in hand. */
function difference(s: Search, record: usize): f32 {
  const query = s.query;
  const decoded = s.decoded;
  let sum = s.energy;
  for (let n = at<i32>(record, HEADER_WORDS), end = at<i32>(n, get<i32>(record, 0)); n < end; n += 4) {
    const entry = load<i32>(n);
    const theirs = get<f32>(decoded, 2 * (entry & 255));
    const own = at<f64>(query, entry >>> 8);
    sum += theirs * (theirs * get<f32>(own, 0) + get<f32>(own, 1));
  }
  return sum > 0 ? sum : 0;
}

/** Fills `s.nearest`, and returns how many it holds. Ties go by address, so the order of candidates is of no account. */
function findNearest(s: Search, self: usize, wanted: i32): i32 {
  const nearest = s.nearest;
  let found = 0;
  for (let c = 0; c < s.candidates.count; c++) {
    const record = get<usize>(s.candidates.record, c);
    if (record == self) continue;
    const key = ((<u64>reinterpret<u32>(inline.always(difference(s, record)))) << 32) | (<u64>record);
    let place = found;
    for (; place > 0 && get<u64>(nearest, place - 1) > key; place--)
      set<u64>(nearest, place, get<u64>(nearest, place - 1));
    if (place > 0 && get<u64>(nearest, place - 1) == key) {
      // Two sectors listed the same device.
      for (; place < found; place++) set<u64>(nearest, place, get<u64>(nearest, place + 1));
    } else {
      set<u64>(nearest, place, key);
      found = min(found + 1, wanted);
    }
  }
  return found;
}

/** Adds the weighted chances of the nearest to `s.votes`, and returns the sum of their weights. */
function vote(s: Search, found: i32): f32 {
  const votes = s.votes;
  const chances = at<f32>(s.decoded, 1);
  const least = get<f32>(s.nearest, 1);
  const scale = <f32>-Math.LOG2E / (least / 2 + WIDTH_DB2);
  let total: f32 = 0;
  for (let m = 0; m < found; m++) {
    const weight = f32x4.extract_lane(
      Lanes.exp2(f32x4.splat((get<f32>(s.nearest, 2 * m + 1) - least) * scale)),
      0,
    );
    const record = get<usize>(s.nearest, 2 * m);
    for (let n = at<i32>(record, HEADER_WORDS), end = at<i32>(n, get<i32>(record, 0)); n < end; n += 4) {
      const entry = load<i32>(n);
      const v = entry >>> 8;
      set<f32>(votes, v, get<f32>(votes, v) + weight * get<f32>(chances, 2 * (entry & 255)));
    }
    total += weight;
  }
  return total;
}

/** Mixes the neighbours' vote into `prior`, f32[unknown links]. `present` holds this frame's devices, in order. */
export function addNeighbourPrior(
  prior: usize,
  frame: Evidence,
  past: Archive,
  present: Archive,
  neighbours: i32,
): void {
  const s = createSearch(frame, past.depth + 2 * present.depth, neighbours);
  const candidates = s.candidates;
  let self = present.words;
  for (let j = 0; j < frame.devices; j++, self = at<i32>(self, HEADER_WORDS + get<i32>(self, 0))) {
    if (frame.firstUnknown(j) == frame.firstUnknown(j + 1)) continue;
    hold(s, j, 1);
    const first = strongestSector(frame, j, frame.sectors);
    const second = strongestSector(frame, j, first - (first % frame.sectorsPerSite));
    candidates.count = 0;
    addCandidates(candidates, past, first, s.strong, s.possible);
    addCandidates(candidates, present, first, s.strong, s.possible);
    if (second >= 0) addCandidates(candidates, present, second, s.strong, s.possible);
    const share = LEAST_SHARE + WORTH_CANDIDATES / (<f32>candidates.count + WORTH_CANDIDATES);
    shortlist(candidates, SHORTLISTED * neighbours + 2);

    const total = vote(s, findNearest(s, self, neighbours));
    for (let k = frame.firstUnknown(j), end = frame.firstUnknown(j + 1); k < end && total > 0; k++) {
      const voted = get<f32>(s.votes, get<i32>(frame.unknownSector, k)) / total;
      set<f32>(prior, k, voted + share * (get<f32>(prior, k) - voted));
    }
    hold(s, j, 0);
  }
}
