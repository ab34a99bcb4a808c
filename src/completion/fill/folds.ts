// Divides the measured cells into cells to learn from and cells to test on, in the shape of the table's own gaps.
import type { SparseMatrix } from "../../kernels/factorisation.ts";
import type { Random } from "../../kernels/random.ts";
import {
  type Entries,
  centred,
  columnCounts,
  columnMeans,
  filterEntries,
  shuffledIndices,
} from "../cells.ts";

/** Both parts are centred on the means of `training`, so the held-out cells shape nothing that predicts them. */
export interface Fold {
  training: SparseMatrix;
  heldOut: Entries;
  inBlocks: boolean;
}

const FOLDS = 10;
/** Random folds are added until this many cells are held out, and a fold holds out at most four times as many. */
export const ENOUGH_CELLS = 5000;
/** A fold in blocks hides about this share of the cells. */
const BLOCK_SHARE = 0.12;
/** Errors differ more between blocks than within one, so it takes this many blocks, in at least this many folds. */
const ENOUGH = { blocks: 64, folds: 2 };
/** A block is narrowed until it takes no more than this share of its column, in up to this many tries. */
const NARROWING = { share: 0.5, tries: 200 };
const MOST_OF_A_COLUMN = 0.75;
/** Among few columns a round may find no block by bad luck, so the search gives up only after this many turns. */
const LEAST_TURNS = 30;

function foldOf(matrix: SparseMatrix, inBlocks: boolean, isHidden: (k: number) => boolean): Fold {
  const seen = filterEntries(matrix.entries, (k) => !isHidden(k));
  const means = columnMeans(seen, matrix.columns);
  return {
    training: { ...matrix, entries: centred(seen, means, 1) },
    heldOut: centred(filterEntries(matrix.entries, isHidden), means, 1),
    inBlocks,
  };
}

/** Up to ten folds, each of which hides another tenth of the cells. There must be two cells at least. */
export function* randomFolds(matrix: SparseMatrix, random: Random): Generator<Fold> {
  const count = matrix.entries.value.length;
  const size = Math.min(Math.ceil(count / FOLDS), 4 * ENOUGH_CELLS);
  const order = shuffledIndices(count, random);
  for (let first = 0; first < Math.min(count, ENOUGH_CELLS); first += size)
    yield foldOf(matrix, false, (k) => order[k] >= first && order[k] < first + size);
}

/** A function that gives the rows of a column that share a pattern of gaps in others, chosen at random. It may find none. */
function blockFinder(matrix: SparseMatrix, random: Random): (column: number) => Int32Array {
  const { rows, columns, entries } = matrix;
  const counts = columnCounts(matrix);
  const rowsOf = Array.from(counts, (count) => new Int32Array(count));
  const isMeasured = new Uint8Array(rows * columns);
  const left = counts.slice();
  for (let row = 0, k = 0; row < rows; row++) {
    for (; k < entries.start[row + 1]; k++) {
      const j = entries.column[k];
      rowsOf[j][--left[j]] = row;
      isMeasured[j * rows + row] = 1;
    }
  }
  const patterns = [...counts.keys()].filter((j) => counts[j] > 0 && counts[j] < rows);
  return (column) => {
    let block = rowsOf[column];
    const tries = Math.min(NARROWING.tries, 3 * patterns.length);
    for (let n = 0; n < tries && block.length > NARROWING.share * counts[column]; n++) {
      const other = patterns[random.integer(patterns.length)];
      // The rows that have a common column make a block too, and only so can a day without gaps become one.
      const wanted = Number(2 * counts[other] > rows && random.uniform() < 0.5);
      const narrower = block.filter((row) => isMeasured[other * rows + row] === wanted);
      if (narrower.length > 0) block = narrower;
    }
    return block.length <= MOST_OF_A_COLUMN * counts[column] ? block : new Int32Array(0);
  };
}

/**
 * Up to ten folds in which some columns take on the gaps of others. Whatever groups of rows share their gaps,
 * days or devices, lose a column together. There may be no fold, if no column spans two such groups.
 */
export function* blockFolds(matrix: SparseMatrix, random: Random): Generator<Fold> {
  const { rows, columns, entries } = matrix;
  const count = entries.value.length;
  const findBlock = blockFinder(matrix, random);
  const order = shuffledIndices(columns, random);
  let [turn, blocks, cells] = [0, 0, 0];
  for (let fold = 0; fold < FOLDS; fold++) {
    if (fold >= ENOUGH.folds && blocks >= ENOUGH.blocks && cells >= ENOUGH_CELLS) return;
    const hidden = new Uint8Array(count);
    const losses = new Int32Array(rows);
    // A row that loses many cells at once is harder to fill than the real ones.
    const hasLostEnough = (row: number): boolean =>
      losses[row] > BLOCK_SHARE * (entries.start[row + 1] - entries.start[row]);
    let size = 0;
    for (const last = turn + columns; turn < last && size < BLOCK_SHARE * count; turn++) {
      const column = order[turn % columns];
      const block = findBlock(column);
      if (2 * block.filter(hasLostEnough).length > block.length) continue;
      for (const row of block) {
        hidden[entries.column.indexOf(column, entries.start[row])] = 1;
        losses[row]++;
      }
      size += block.length;
      blocks += Number(block.length > 0);
    }
    if (size === 0 && turn >= LEAST_TURNS) return;
    if (size === 0) continue;
    cells += size;
    yield foldOf(matrix, true, (k) => hidden[k] === 1);
  }
}
