// The factor graph of a frame. A variable is an unknown link ("it is strong") or a hidden slot ("the device sent
// in it, unheard"). A factor is a cell (sector, slot). An edge says: this device reaches this cell if both hold.
import { LANES, at, get, set } from "../../math/lanes";
import { allocateArray, create, reserve } from "../../core/addresses";
import { Groups, gather, groupByKey } from "../../core/groups";
import { List, createList } from "../../core/list";
import { Evidence, devicesOfLinks } from "./evidence";

/** Four cells, one a lane. `rows` of `Edges` follow it; a cell with fewer edges is padded with absent ones. */
@unmanaged
export class Batch {
  /** 1 where the cell is a collision that known senders do not explain; 0 where nobody else can have been there. */
  needsOne: v128;
  /** 1 where it is two senders short. */
  needsTwo: v128;
  rows: i32;
}

/** One edge of each cell of a batch: its two variables, and the odds ratios that the cell last sent them. */
@unmanaged
export class Edges {
  link: v128;
  slot: v128;
  toLink: v128;
  toSlot: v128;
}

export const BATCH_BYTES: usize = 48;
export const EDGES_BYTES: usize = 64;

/** Variables 0-3 are true and 4-7 false. Each lane has its own, so that no lane waits for another's store. */
export const CERTAIN = 0;
export const ABSENT = 4;
export const FIRST_LINK = 8;

/** Cells are batched within this many sectors, which keeps their variables in cache. */
const BLOCK_SECTORS = 32;
/** Cells are sorted by their number of edges, up to this. */
const SIZES = 64;


@unmanaged
export class Graph {
  /** Variable `FIRST_LINK + n` is unknown link `linkOrder[n]`. Hidden slots follow the links. */
  linkOrder: usize;
  links: i32;
  variables: i32;
  batches: List;
  /** Collisions that no device can explain. */
  strays: i32;
  /** Cells that were silent or decoded a device. */
  quietCells: f64;
}


@unmanaged
class Builder {
  frame: Evidence;
  graph: Graph;
  /** u64 words in a set of slots. */
  words: i32;
  /** u64[device][words], and for each of those words the variable of its first member. */
  hidden: usize;
  firstHidden: usize;
  measured: Groups;
  unknown: Groups;
  measuredDevice: usize;
  unknownDevice: usize;
  /** The edges of the block in hand, as (cell, link, slot). Cells count from the start of the block. */
  found: List;
  /** By cell of the block: its edges, the senders it is short of, and the address for its next edge. */
  size: usize;
  need: usize;
  next: usize;
  /** The cells that have edges. */
  used: List;
}

/** A slot is hidden if the device was not heard in it, but every sector that ever heard the device collided. */
function findHiddenSlots(b: Builder): void {
  const frame = b.frame;
  b.hidden = allocateArray<u64>(frame.devices, b.words);
  b.firstHidden = allocateArray<i32>(frame.devices, b.words);
  for (let j = 0; j < frame.devices; j++) {
    for (let w = 0; w < b.words; w++) {
      let hidden = ~get<u64>(frame.sent, j * b.words + w);
      for (let k = frame.firstMeasured(j), end = frame.firstMeasured(j + 1); k < end; k++) {
        hidden &= get<u64>(frame.collisions, get<i32>(frame.measuredSector, k) * b.words + w);
      }
      set<u64>(b.hidden, j * b.words + w, hidden);
      set<i32>(b.firstHidden, j * b.words + w, b.graph.variables);
      b.graph.variables += <i32>popcnt(hidden);
    }
  }
}

/** Adds an edge for each of `slots`, a part of entry `word` of the devices' slot sets. */
function addEdges(b: Builder, slots: u64, firstCell: i32, link: i32, word: i32): void {
  const hidden = get<u64>(b.hidden, word);
  const firstHidden = get<i32>(b.firstHidden, word);
  b.found.makeRoom(3 * 64);
  let edge = at<i32>(b.found.data, b.found.length);
  b.found.length += 3 * <i32>popcnt(slots);
  for (; slots; slots &= slots - 1, edge += 12) {
    const bit = slots & -slots;
    const cell = firstCell + <i32>ctz(slots);
    set<i32>(edge, 0, cell);
    set<i32>(edge, 1, link);
    set<i32>(
      edge,
      2,
      select<i32>(firstHidden + <i32>popcnt(hidden & (bit - 1)), CERTAIN, (hidden & bit) != 0),
    );
    set<i32>(b.size, cell, get<i32>(b.size, cell) + 1);
  }
}

/** Finds the edges of sector `v` in the 64 slots of word `w`. */
function findEdges(b: Builder, v: i32, w: i32, firstCell: i32): void {
  const sent = b.frame.sent;
  const collided = get<u64>(b.frame.collisions, v * b.words + w);
  const firstMeasured = b.measured.first(v);
  const endMeasured = b.measured.first(v + 1);
  let once: u64 = 0;
  let twice: u64 = 0;
  for (let n = firstMeasured; n < endMeasured; n++) {
    const slots = get<u64>(sent, get<i32>(b.measuredDevice, n) * b.words + w);
    twice |= once & slots;
    once |= slots;
  }
  const open = ~(collided & twice);

  let reached: u64 = 0;
  for (let n = firstMeasured; n < endMeasured; n++) {
    const word = get<i32>(b.measuredDevice, n) * b.words + w;
    const slots = get<u64>(b.hidden, word) & open;
    if (slots) addEdges(b, slots, firstCell, CERTAIN, word);
    reached |= slots;
  }
  for (let n = b.unknown.first(v), end = b.unknown.first(v + 1); n < end; n++) {
    const word = get<i32>(b.unknownDevice, n) * b.words + w;
    const slots = (get<u64>(b.hidden, word) | get<u64>(sent, word)) & open;
    if (slots) addEdges(b, slots, firstCell, FIRST_LINK + n, word);
    reached |= slots;
  }

  b.graph.strays += <i32>popcnt(collided & open & ~reached);
  b.graph.quietCells -= <f64>popcnt(collided);
  for (; reached; reached &= reached - 1) {
    const t = ctz(reached);
    b.used.push(firstCell + <i32>t);
    set<i32>(b.need, firstCell + <i32>t, <i32>((collided >> t) & 1) * (2 - <i32>((once >> t) & 1)));
  }
}

/** Deals the cells of a block, in order of size, into batches. Returns the number of edges, padding included. */
function batchCells(b: Builder): f64 {
  const cells = b.used.length;
  const sizes = reserve(4.0 * cells);
  for (let c = 0; c < cells; c++)
    set<i32>(sizes, c, min(get<i32>(b.size, get<i32>(b.used.data, c)), SIZES - 1));
  const order = groupByKey(sizes, cells, SIZES).item;
  for (let c = 0; c < cells; c++) set<i32>(order, c, get<i32>(b.used.data, get<i32>(order, c)));

  let edges = 0.0;
  b.graph.batches.makeRoom(cells);
  for (let first = 0; first < cells; first += LANES) {
    const lanes = min(LANES, cells - first);
    let rows = 0;
    for (let lane = 0; lane < lanes; lane++)
      rows = max(rows, get<i32>(b.size, get<i32>(order, first + lane)));
    const address = reserve(<f64>BATCH_BYTES + <f64>EDGES_BYTES * rows);
    const batch = changetype<Batch>(address);
    batch.needsOne = batch.needsTwo = f32x4.splat(0);
    batch.rows = rows;
    for (let r = 0; r < rows; r++) {
      const row = changetype<Edges>(address + BATCH_BYTES + EDGES_BYTES * r);
      row.link = row.slot = i32x4(ABSENT, ABSENT + 1, ABSENT + 2, ABSENT + 3);
      row.toLink = row.toSlot = f32x4.splat(1);
    }
    for (let lane = 0; lane < lanes; lane++) {
      const cell = get<i32>(order, first + lane);
      store<f32>(at<f32>(address, lane), <f32>(get<i32>(b.need, cell) > 0), offsetof<Batch>("needsOne"));
      store<f32>(at<f32>(address, lane), <f32>(get<i32>(b.need, cell) > 1), offsetof<Batch>("needsTwo"));
      set<usize>(b.next, cell, at<i32>(address + BATCH_BYTES, lane));
      set<i32>(b.size, cell, 0);
    }
    b.graph.batches.push(address);
    edges += LANES * rows;
  }

  for (let edge = b.found.data, end = at<i32>(edge, b.found.length); edge < end; edge += 12) {
    const place = get<usize>(b.next, get<i32>(edge, 0));
    set<usize>(b.next, get<i32>(edge, 0), place + EDGES_BYTES);
    const certain = CERTAIN + ((<i32>(place >> 2)) & 3);
    store<i32>(place, max(get<i32>(edge, 1), certain), offsetof<Edges>("link"));
    store<i32>(place, max(get<i32>(edge, 2), certain), offsetof<Edges>("slot"));
  }
  b.found.length = b.used.length = 0;
  return edges;
}

/** The graph, or null if it has more than `edgeLimit` edges. */
export function buildGraph(frame: Evidence, edgeLimit: i32): Graph | null {
  const graph = create<Graph>();
  graph.links = frame.firstUnknown(frame.devices);
  graph.variables = FIRST_LINK + graph.links;
  graph.batches = createList(1024);
  graph.quietCells = <f64>frame.sectors * frame.slots;

  const b = create<Builder>();
  b.frame = frame;
  b.graph = graph;
  b.words = frame.slotWords / 2;
  findHiddenSlots(b);
  const measured = frame.firstMeasured(frame.devices);
  b.measured = groupByKey(frame.measuredSector, measured, frame.sectors);
  b.unknown = groupByKey(frame.unknownSector, graph.links, frame.sectors);
  b.measuredDevice = gather(devicesOfLinks(frame.measuredStart, frame.devices), b.measured.item, measured);
  b.unknownDevice = gather(devicesOfLinks(frame.unknownStart, frame.devices), b.unknown.item, graph.links);
  graph.linkOrder = b.unknown.item;
  const blockCells = BLOCK_SECTORS * 64 * b.words;
  b.size = allocateArray<i32>(blockCells);
  b.need = allocateArray<i32>(blockCells);
  b.next = allocateArray<i32>(blockCells);
  b.used = createList(blockCells);
  b.found = createList(blockCells);

  let edges = 0.0;
  for (let v = 0; v < frame.sectors; v++) {
    for (let w = 0; w < b.words; w++) {
      findEdges(b, v, w, 64 * ((v % BLOCK_SECTORS) * b.words + w));
      if (edges + b.found.length / 3 > edgeLimit) return null;
    }
    if ((v + 1) % BLOCK_SECTORS == 0 || v + 1 == frame.sectors) edges += batchCells(b);
  }
  return graph;
}
