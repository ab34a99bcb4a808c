// The factor graph of a frame. A variable is an unknown link ("it is strong") or a hidden slot ("the device sent
// in it, unheard"). A factor is one sector's report on one slot. An edge says: this device was there if both hold.
import { Groups, List, Span, allocate, gather, groupByKey, ownersOf, reserve } from "../../core";
import { LANES } from "../../math/lanes";
import { Decoded } from "../capture";
import { Frame, Links } from "../frame";
import { Batch, CERTAIN, FIRST_LINK, ROW, setEdge } from "./batch";

/** Factors are batched within blocks of this many sectors, which keeps their variables in cache. */
const BLOCK_SECTORS = 32;
/** Factors are sorted by their number of edges, up to this. */
const SIZES = 64;

/** Variable `FIRST_LINK + n` is unknown link `linkOrder[n]`. Hidden slots follow the links. */
@unmanaged
export class Graph {
  variables: i32 = FIRST_LINK + this.links;
  batches: List<Batch> = new List<Batch>(1024);
  /** Collisions that no device can explain. */
  strays: i32;

  /** `quietReports` are those of silence or of a decoded device. */
  constructor(
    public links: i32,
    public linkOrder: Span<i32>,
    public quietReports: f64,
  ) {}
}

/** The device of each link, for links grouped by sector. */
function devicesOf(links: Links, bySector: Groups, devices: i32): Span<i32> {
  return gather(ownersOf(links.start, devices), bySector.item, links.start[devices]);
}

function groupBySector(links: Links, frame: Frame): Groups {
  return groupByKey(links.sector, links.start[frame.devices], frame.network.sectors);
}

/** Builds a graph a block at a time. Factors are numbered from the start of their block. */
@unmanaged
class Builder {
  /** Sets of slots, as this many words each: by device, and by sector. */
  words: i32 = this.frame.network.slotWords / 2;
  private sent: Span<u64> = this.frame.sent.as<u64>();
  private collisions: Span<u64> = this.frame.collisions.as<u64>();
  /** [device][words]: its hidden slots, and the variable of the first of them in each word. */
  private hidden: Span<u64> = reserve<u64>(this.frame.devices, this.words);
  private firstHidden: Span<i32> = reserve<i32>(this.frame.devices, this.words);
  /** The links by sector, and their devices in that order. */
  private measured: Groups = groupBySector(this.frame.measured, this.frame);
  private unknown: Groups = groupBySector(this.frame.unknown, this.frame);
  private measuredDevice: Span<i32> = devicesOf(this.frame.measured, this.measured, this.frame.devices);
  private unknownDevice: Span<i32> = devicesOf(this.frame.unknown, this.unknown, this.frame.devices);
  /** By factor: its edges, the senders that it is short of, and where its next edge goes. */
  private factors: i32 = BLOCK_SECTORS * 64 * this.words;
  private size: Span<i32> = allocate<i32>(this.factors);
  private missing: Span<i32> = reserve<i32>(this.factors);
  private nextEdge: Span<Span<i32>> = reserve<Span<i32>>(this.factors);
  /** The factors that have edges; and those edges, three values each: factor, link, slot. */
  private used: List<i32> = new List<i32>(this.factors);
  found: List<i32> = new List<i32>(this.factors);
  graph: Graph = new Graph(
    this.frame.unknown.start[this.frame.devices],
    this.unknown.item,
    <f64>this.frame.network.sectors * this.frame.network.slots,
  );

  constructor(private frame: Frame) {}

  /**
   * A slot is hidden if the device was not heard in it, but every sector that ever heard the device collided,
   * or decoded a sender strong enough to capture over it. `decoded` is null without capture.
   */
  findHiddenSlots(decoded: Decoded | null): void {
    const measured = this.frame.measured;
    for (let j = 0; j < this.frame.devices; j++) {
      for (let w = 0; w < this.words; w++) {
        let hidden = ~this.sent[j * this.words + w];
        for (let k = measured.start[j], end = measured.start[j + 1]; k < end; k++) {
          const word = measured.sector[k] * this.words + w;
          const captured = decoded
            ? decoded.atLeast(word, hidden, this.frame.gainDb[k] + this.frame.captureDb)
            : 0;
          hidden &= this.collisions[word] | captured;
        }
        this.hidden[j * this.words + w] = hidden;
        this.firstHidden[j * this.words + w] = this.graph.variables;
        this.graph.variables += <i32>popcnt(hidden);
      }
    }
  }

  /** Adds an edge for each of `slots`, a part of entry `word` of the devices' slot sets. */
  private addEdges(slots: u64, firstFactor: i32, link: i32, word: i32): void {
    const hidden = this.hidden[word];
    const firstHidden = this.firstHidden[word];
    this.found.makeRoom(3 * 64);
    let edge = this.found.data.from(this.found.length);
    this.found.length += 3 * <i32>popcnt(slots);
    for (; slots; slots &= slots - 1, edge = edge.from(3)) {
      const bit = slots & -slots;
      const factor = firstFactor + <i32>ctz(slots);
      edge[0] = factor;
      edge[1] = link;
      edge[2] = select<i32>(firstHidden + <i32>popcnt(hidden & (bit - 1)), CERTAIN, (hidden & bit) != 0);
      this.size[factor]++;
    }
  }

  /** Finds the edges of a sector in the 64 slots of word `w`. */
  findEdges(sector: i32, w: i32): void {
    const firstFactor = 64 * ((sector % BLOCK_SECTORS) * this.words + w);
    const sent = this.sent;
    const collided = this.collisions[sector * this.words + w];
    const firstMeasured = this.measured.start[sector];
    const endMeasured = this.measured.start[sector + 1];
    // The slots with at least one known sender, and with two. A collision of two needs no more explaining,
    // and an open cell says nothing of who else sent.
    let once: u64 = 0;
    let twice: u64 = 0;
    for (let n = firstMeasured; n < endMeasured; n++) {
      const slots = sent[this.measuredDevice[n] * this.words + w];
      twice |= once & slots;
      once |= slots;
    }
    const telling = ~((collided & twice) | this.frame.open.as<u64>()[sector * this.words + w]);

    let reached: u64 = 0;
    for (let n = firstMeasured; n < endMeasured; n++) {
      const word = this.measuredDevice[n] * this.words + w;
      const slots = this.hidden[word] & telling;
      if (slots) this.addEdges(slots, firstFactor, CERTAIN, word);
      reached |= slots;
    }
    for (let n = this.unknown.start[sector], end = this.unknown.start[sector + 1]; n < end; n++) {
      const word = this.unknownDevice[n] * this.words + w;
      const slots = (this.hidden[word] | sent[word]) & telling;
      if (slots) this.addEdges(slots, firstFactor, FIRST_LINK + n, word);
      reached |= slots;
    }

    this.graph.strays += <i32>popcnt(collided & telling & ~reached);
    this.graph.quietReports -= <f64>popcnt(collided);
    for (; reached; reached &= reached - 1) {
      const t = ctz(reached);
      this.used.push(firstFactor + <i32>t);
      this.missing[firstFactor + <i32>t] = <i32>((collided >> t) & 1) * (2 - <i32>((once >> t) & 1));
    }
  }

  /** Deals the factors of the block, in order of size, into batches. Returns the number of edges, padding included. */
  finishBlock(): f64 {
    const count = this.used.length;
    const sizes = reserve<i32>(count);
    for (let n = 0; n < count; n++) sizes[n] = min(this.size[this.used.data[n]], SIZES - 1);
    const bySize = gather(this.used.data, groupByKey(sizes, count, SIZES).item, count);
    const missing = gather(this.missing, bySize, count);

    let edges = 0.0;
    this.graph.batches.makeRoom(count);
    for (let first = 0; first < count; first += LANES) {
      const lanes = min(LANES, count - first);
      let rows = 0;
      for (let lane = 0; lane < lanes; lane++) rows = max(rows, this.size[bySize[first + lane]]);
      const batch = new Batch(rows, missing.load4(first));
      for (let lane = 0; lane < lanes; lane++) {
        const factor = bySize[first + lane];
        this.nextEdge[factor] = batch.edges.from(lane);
        this.size[factor] = 0;
      }
      this.graph.batches.push(batch);
      edges += LANES * rows;
    }

    const nextEdge = this.nextEdge;
    for (let edge = this.found.data, end = edge.from(this.found.length); edge < end; edge = edge.from(3)) {
      const factor = edge[0];
      const place = nextEdge[factor];
      nextEdge[factor] = place.from(ROW);
      inline.always(setEdge(place, edge[1], edge[2]));
    }
    this.found.length = this.used.length = 0;
    return edges;
  }
}

/** The graph, or null if it has more than `edgeLimit` edges. */
export function buildGraph(frame: Frame, decoded: Decoded | null, edgeLimit: i32): Graph | null {
  const sectors = frame.network.sectors;
  const builder = new Builder(frame);
  builder.findHiddenSlots(decoded);
  let edges = 0.0;
  for (let sector = 0; sector < sectors; sector++) {
    for (let w = 0; w < builder.words; w++) {
      builder.findEdges(sector, w);
      if (edges + builder.found.length / 3 > edgeLimit) return null;
    }
    if ((sector + 1) % BLOCK_SECTORS == 0 || sector + 1 == sectors) edges += builder.finishBlock();
  }
  return builder.graph;
}
