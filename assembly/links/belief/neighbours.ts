// The prior from similar devices. Those that share a device's strongest sector are shortlisted by centroid,
// then compared link by link, and the nearest vote on its unknown links.
import { Lanes } from "../../math/elementary";
import { LANES, at, get, load4, mulAdd4, padded, set, store4 } from "../../math/lanes";
import { allocateArray, create, reserve } from "../../memory";
import { Archive, HEADER_WORDS, chanceOf, signatureOf } from "./archive";
import { Evidence } from "./evidence";
import { K } from "./tune";


@unmanaged
class Search {
  /** By candidate: its record, and the squared distance of its centroid. */
  record: usize;
  apart: usize;
  count: i32;
  /** f32[sectors][known, −2e]: 1 unless the device's link is unknown, and its signature. */
  query: usize;
  /** f32[code][E, Q] */
  decoded: usize;
  /** f32[sectors] */
  votes: usize;
  /** u64[neighbours + 1], rising: the bits of a squared distance, then those of a record's address. */
  nearest: usize;
}

function addCandidates(s: Search, archive: Archive, sector: i32, x: f32, y: f32): void {
  const count = min(get<i32>(archive.members, sector), archive.depth);
  const first = sector * archive.depth;
  const xs = f32x4.splat(x);
  const ys = f32x4.splat(y);
  for (let n = 0; n < count; n += LANES) {
    const dx = f32x4.sub(load4(archive.x, first + n), xs);
    const dy = f32x4.sub(load4(archive.y, first + n), ys);
    store4(s.apart, s.count + n, mulAdd4(dx, dx, f32x4.mul(dy, dy)));
    store4(s.record, s.count + n, load4(archive.record, first + n));
  }
  s.count += count;
}

/** Keeps the `wanted` candidates of nearest centroid, and those that tie with them to within a few percent. */
function shortlist(s: Search, wanted: i32): void {
  if (s.count <= wanted) return;
  const apart = s.apart;
  const count = s.count;
  store4(apart, count, f32x4.splat(Infinity));
  // Non-negative floats sort as their bits do, so the bound is found one bit at a time.
  let bound = 0;
  for (let bit = 1 << 30; bit >= 1 << 21; bit >>= 1) {
    const trial = i32x4.splat(bound | bit);
    let below = i32x4.splat(0);
    for (let n = 0; n < count; n += LANES) below = i32x4.sub(below, i32x4.lt_s(load4(apart, n), trial));
    below = i32x4.add(below, i32x4.shuffle(below, below, 2, 3, 0, 1));
    if (i32x4.extract_lane(below, 0) + i32x4.extract_lane(below, 1) < wanted) bound |= bit;
  }
  const limit = i32x4.splat(bound | ((1 << 21) - 1));
  let kept = 0;
  for (let n = 0; n < count; n += LANES) {
    for (let near = i32x4.bitmask(i32x4.le_s(load4(apart, n), limit)); near; near &= near - 1) {
      set<usize>(s.record, kept++, get<usize>(s.record, n + ctz(near)));
    }
  }
  s.count = kept;
}

/** Σ (e − E)² over the sectors known for the device in hand, whose own Σ e² is `energy`. */
function difference(s: Search, record: usize, energy: f32): f32 {
  const query = s.query;
  const decoded = s.decoded;
  let sum = energy;
  for (let n = at<i32>(record, HEADER_WORDS), end = at<i32>(n, get<i32>(record, 0)); n < end; n += 4) {
    const entry = load<i32>(n);
    const theirs = get<f32>(decoded, 2 * (entry & 255));
    const own = at<f64>(query, entry >>> 8);
    sum += theirs * (theirs * get<f32>(own, 0) + get<f32>(own, 1));
  }
  return sum > 0 ? sum : 0;
}

/** Fills `s.nearest`, and returns how many it holds. Ties go by address, so the order of candidates is of no account. */
function findNearest(s: Search, self: usize, energy: f32, wanted: i32): i32 {
  let found = 0;
  for (let c = 0; c < s.count; c++) {
    const record = get<usize>(s.record, c);
    if (record == self) continue;
    const key = ((<u64>reinterpret<u32>(inline.always(difference(s, record, energy)))) << 32) | (<u64>record);
    let place = found;
    for (; place > 0 && get<u64>(s.nearest, place - 1) > key; place--) {
      set<u64>(s.nearest, place, get<u64>(s.nearest, place - 1));
    }
    set<u64>(s.nearest, place, key);
    found = min(found + 1, wanted);
  }
  return found;
}

/** Adds the weighted chances of the nearest to `s.votes`, and returns the sum of their weights. */
function vote(s: Search, found: i32): f32 {
  const least = get<f32>(s.nearest, 1);
  const scale = <f32>-Math.LOG2E / (K(2) * least + K(3));
  let total: f32 = 0;
  for (let m = 0; m < found; m++) {
    const weight = f32x4.extract_lane(
      Lanes.exp2(f32x4.splat((get<f32>(s.nearest, 2 * m + 1) - least) * scale)),
      0,
    );
    const record = get<usize>(s.nearest, 2 * m);
    for (let n = 0, entries = get<i32>(record, 0); n < entries; n++) {
      const entry = get<i32>(record, HEADER_WORDS + n);
      const v = entry >>> 8;
      set<f32>(s.votes, v, get<f32>(s.votes, v) + weight * get<f32>(s.decoded, 2 * (entry & 255) + 1));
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
  const s = create<Search>();
  s.record = reserve(4.0 * padded(past.depth + present.depth));
  s.apart = reserve(4.0 * padded(past.depth + present.depth));
  s.nearest = allocateArray<u64>(neighbours + 1);
  s.votes = allocateArray<f32>(frame.sectors);
  s.query = allocateArray<f32>(frame.sectors, 2);
  for (let v = 0; v < frame.sectors; v++) set<f32>(s.query, 2 * v, 1);
  s.decoded = allocateArray<f32>(256, 2);
  for (let code = 0; code < 256; code++) {
    set<f32>(s.decoded, 2 * code, signatureOf(code));
    set<f32>(s.decoded, 2 * code + 1, chanceOf(code));
  }

  for (
    let j = 0, self = present.words;
    j < frame.devices;
    j++, self = at<i32>(self, HEADER_WORDS + get<i32>(self, 0))
  ) {
    const firstUnknown = frame.firstUnknown(j);
    const endUnknown = frame.firstUnknown(j + 1);
    if (firstUnknown == endUnknown) continue;
    let energy: f32 = 0;
    let strongest = frame.firstMeasured(j);
    for (let k = strongest, end = frame.firstMeasured(j + 1); k < end; k++) {
      const e = get<f32>(frame.signature, k);
      set<f32>(s.query, 2 * get<i32>(frame.measuredSector, k) + 1, -2 * e);
      energy += e * e;
      if (e > get<f32>(frame.signature, strongest)) strongest = k;
    }
    for (let k = firstUnknown; k < endUnknown; k++) {
      const v = get<i32>(frame.unknownSector, k);
      set<f32>(s.query, 2 * v, 0);
      set<f32>(s.votes, v, 0);
    }

    const sector = get<i32>(frame.measuredSector, strongest);
    s.count = 0;
    addCandidates(s, past, sector, get<f32>(self, 1), get<f32>(self, 2));
    addCandidates(s, present, sector, get<f32>(self, 1), get<f32>(self, 2));
    shortlist(s, <i32>K(0) * neighbours);
    const total = vote(s, findNearest(s, self, energy, neighbours));

    for (let k = firstUnknown; k < endUnknown; k++) {
      const v = get<i32>(frame.unknownSector, k);
      if (total > 0)
        set<f32>(prior, k, ((1 - K(1)) * get<f32>(s.votes, v)) / total + K(1) * get<f32>(prior, k));
      set<f32>(s.query, 2 * v, 1);
    }
    for (let k = frame.firstMeasured(j), end = frame.firstMeasured(j + 1); k < end; k++) {
      set<f32>(s.query, 2 * get<i32>(frame.measuredSector, k) + 1, 0);
    }
  }
}
