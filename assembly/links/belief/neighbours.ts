// The prior from similar devices. Those that share a device's strongest sector are shortlisted by outline,
// then compared link by link, and the nearest vote on its unknown links.
import { Span, allocate, reserve } from "../../core";
import { Lanes } from "../../math/elementary";
import { Archive, HEADER_WORDS, chanceOf, codeOf, endOf, outlineBit, sectorOf, signatureOf } from "./archive";
import { Frame } from "../frame";
import { Candidates } from "./shortlist";

/** Candidates compared link by link, for each neighbour wanted. */
const SHORTLISTED = 2;
/** A neighbour's weight falls by e over this, plus half the difference of the nearest. */
const WIDTH_DB2: f32 = 100;
/** The distance prior keeps this share, and more when there are few candidates: it is worth so many of them. */
const LEAST_SHARE: f32 = 0.02;
const WORTH_CANDIDATES: f32 = 10;

const CODES = 256;

/** The search for the neighbours of one device at a time. Below, e is its signature at a sector, and E a neighbour's. */
@unmanaged
class Search {
  /** [sector][known, −2e]: 1 unless the link is unknown, and 0 unless it is measured. */
  private query: Span<f32> = allocate<f32>(this.frame.network.sectors, 2);
  /** Σ e², and the outlines of the measured and of the unknown links. */
  private energy: f32;
  strong: u64;
  possible: u64;
  /** By code of an entry: E, and the chance that the link is strong. */
  private signatures: Span<f32> = reserve<f32>(CODES);
  private chances: Span<f32> = reserve<f32>(CODES);
  /** By sector: the neighbours' weighted chances. */
  votes: Span<f32> = allocate<f32>(this.frame.network.sectors);
  /** Rising keys of the nearest: the bits of a difference, above the place of a record. */
  private nearest: Span<u64> = allocate<u64>(this.wanted + 1);

  constructor(
    private frame: Frame,
    private wanted: i32,
  ) {
    for (let v = 0; v < frame.network.sectors; v++) this.query[2 * v] = 1;
    for (let code = 0; code < CODES; code++) {
      this.signatures[code] = signatureOf(code);
      this.chances[code] = chanceOf(code);
    }
  }

  /** Takes device `j` in hand with `held` 1, and puts it down with 0. */
  hold(j: i32, held: f32): void {
    const frame = this.frame;
    this.energy = 0;
    this.strong = this.possible = 0;
    for (let k = frame.measured.start[j], end = frame.measured.start[j + 1]; k < end; k++) {
      const v = frame.measured.sector[k];
      const e = frame.signature(k);
      this.query[2 * v + 1] = -2 * e * held;
      this.energy += e * e;
      this.strong |= outlineBit(v);
    }
    for (let k = frame.unknown.start[j], end = frame.unknown.start[j + 1]; k < end; k++) {
      const v = frame.unknown.sector[k];
      this.query[2 * v] = 1 - held;
      this.votes[v] = 0;
      this.possible |= outlineBit(v);
    }
  }

  /** Σ (e − E)² over the sectors known for the device in hand. */
  @inline private difference(record: Span<i32>): f32 {
    const query = this.query;
    const signatures = this.signatures;
    let sum = this.energy;
    for (let next = record.from(HEADER_WORDS), end = endOf(record); next < end; next = next.from(1)) {
      const entry = next[0];
      const theirs = signatures[codeOf(entry)];
      const own = query.from(2 * sectorOf(entry));
      sum += theirs * (theirs * own[0] + own[1]);
    }
    return sum > 0 ? sum : 0;
  }

  /** Fills `nearest`, and returns how many it holds. Ties go by place, so the order of candidates is of no account. */
  findNearest(candidates: Candidates, ownRecord: Span<i32>): i32 {
    const nearest = this.nearest;
    let found = 0;
    for (let c = 0; c < candidates.count; c++) {
      const record = candidates.record[c];
      if (record == ownRecord) continue;
      const key = ((<u64>reinterpret<u32>(this.difference(record))) << 32) | record.place();
      let rank = found;
      for (; rank > 0 && nearest[rank - 1] > key; rank--) nearest[rank] = nearest[rank - 1];
      if (rank > 0 && nearest[rank - 1] == key) {
        // Two sectors listed the same device.
        for (; rank < found; rank++) nearest[rank] = nearest[rank + 1];
      } else {
        nearest[rank] = key;
        found = min(found + 1, this.wanted);
      }
    }
    return found;
  }

  /** Adds the weighted chances of the nearest to `votes`, and returns the sum of their weights. */
  vote(found: i32): f32 {
    const votes = this.votes;
    const chances = this.chances;
    // The two halves of the keys, at every other index.
    const records = this.nearest.as<Span<i32>>();
    const differences = this.nearest.as<f32>().from(1);
    const least = differences[0];
    const scale = <f32>-Math.LOG2E / (least / 2 + WIDTH_DB2);
    let total: f32 = 0;
    for (let m = 0; m < found; m++) {
      const weight = f32x4.extract_lane(Lanes.exp2(f32x4.splat((differences[2 * m] - least) * scale)), 0);
      const record = records[2 * m];
      for (let next = record.from(HEADER_WORDS), end = endOf(record); next < end; next = next.from(1)) {
        const entry = next[0];
        votes[sectorOf(entry)] += weight * chances[codeOf(entry)];
      }
      total += weight;
    }
    return total;
  }
}

/** The sector that heard device `j` best, leaving out the site whose sectors start at `skipped`; −1 if there is none. */
function strongestSector(frame: Frame, j: i32, skipped: i32): i32 {
  let sector = -1;
  let best: f32 = 0;
  for (let k = frame.measured.start[j], end = frame.measured.start[j + 1]; k < end; k++) {
    const v = frame.measured.sector[k];
    if (frame.signature(k) <= best || <u32>(v - skipped) < <u32>frame.network.sectorsPerSite) continue;
    best = frame.signature(k);
    sector = v;
  }
  return sector;
}

/** Mixes the neighbours' vote into the prior of each unknown link. `present` holds this frame's devices, in order. */
export function addNeighbourPrior(
  prior: Span<f32>,
  frame: Frame,
  past: Archive,
  present: Archive,
  neighbours: i32,
): void {
  const search = new Search(frame, neighbours);
  const candidates = new Candidates(past.depth + 2 * present.depth);
  for (let j = 0, ownRecord = present.words; j < frame.devices; j++, ownRecord = endOf(ownRecord)) {
    if (frame.unknown.start[j] == frame.unknown.start[j + 1]) continue;
    search.hold(j, 1);
    const first = strongestSector(frame, j, frame.network.sectors);
    const second = strongestSector(frame, j, first - (first % frame.network.sectorsPerSite));
    candidates.count = 0;
    candidates.add(past, first, search.strong, search.possible);
    candidates.add(present, first, search.strong, search.possible);
    if (second >= 0) candidates.add(present, second, search.strong, search.possible);
    const share = LEAST_SHARE + WORTH_CANDIDATES / (<f32>candidates.count + WORTH_CANDIDATES);
    candidates.shortlist(SHORTLISTED * neighbours + 2);

    const total = search.vote(search.findNearest(candidates, ownRecord));
    for (let k = frame.unknown.start[j], end = frame.unknown.start[j + 1]; k < end && total > 0; k++) {
      const voted = search.votes[frame.unknown.sector[k]] / total;
      prior[k] = voted + share * (prior[k] - voted);
    }
    search.hold(j, 0);
  }
}
