// The rank that a network needs grows with its area, and the work with the square of the rank.
// So a large network is cut into tiles of neighbouring sites, and each tile is factorised on its own.
import type { Positions, SparseMatrix } from "../../../kernels/factorisation.ts";
import type { Network } from "../../frame.ts";

/** The sites of each tile. The longer side of the map is cut until no tile has more than `mostSectors`, or one site. */
export function tileSites({ siteX, siteY, sectorsPerSite }: Network, mostSectors: number): number[][] {
  const mostSites = Math.max(1, Math.floor(mostSectors / sectorsPerSite));
  function cut(sites: number[]): number[][] {
    const tiles = Math.ceil(sites.length / mostSites);
    if (tiles <= 1) return [sites];
    const [byX, byY] = [siteX, siteY].map((axis) => {
      const sorted = sites.toSorted((a, b) => axis[a] - axis[b]);
      return { sorted, span: axis[sorted.at(-1)!] - axis[sorted[0]] };
    });
    const { sorted } = byX.span >= byY.span ? byX : byY;
    const middle = Math.round((sites.length * Math.floor(tiles / 2)) / tiles);
    return [...cut(sorted.slice(0, middle)), ...cut(sorted.slice(middle))];
  }
  return cut(Array.from(siteX.keys()));
}

/** The devices that a tile's sites heard, by the tile's own sectors and all others that heard those devices. */
export interface Tile {
  index: number;
  matrix: Required<SparseMatrix>;
  /** For each column, its sector. */
  sectors: Int32Array;
  /** For each of `matrix.gaps`, its place among the gaps of the whole, or -1 if another tile scores that device. */
  places: Int32Array;
}

/** The cells of some rows that lie in chosen columns, with their places in `cells`. `columnOf` is -1 for the others. */
function select(
  positions: Positions,
  rows: number[],
  columnOf: Int32Array,
): Positions & { places: Int32Array } {
  const most = rows.reduce((sum, row) => sum + positions.start[row + 1] - positions.start[row], 0);
  const [start, column, places] = [
    new Int32Array(rows.length + 1),
    new Int32Array(most),
    new Int32Array(most),
  ];
  let count = 0;
  rows.forEach((row, i) => {
    for (let k = positions.start[row]; k < positions.start[row + 1]; k++) {
      if (columnOf[positions.column[k]] < 0) continue;
      column[count] = columnOf[positions.column[k]];
      places[count++] = k;
    }
    start[i + 1] = count;
  });
  return { start, column: column.subarray(0, count), places: places.subarray(0, count) };
}

/** The tiles that heard any device. Each device is scored by the tile of its strongest link. */
export function* cutTiles(
  whole: Required<SparseMatrix>,
  tiles: number[][],
  sectorsPerSite: number,
): Generator<Tile> {
  const { start, column, value } = whole.entries;
  const ownSectors = tiles.map((sites) =>
    sites.flatMap((site) => Array.from({ length: sectorsPerSite }, (_, s) => site * sectorsPerSite + s)),
  );
  const tileOf = new Int32Array(whole.columns);
  ownSectors.forEach((sectors, tile) => sectors.forEach((sector) => (tileOf[sector] = tile)));

  const heard = tiles.map((): number[] => []);
  const home = new Int32Array(whole.rows);
  for (let row = 0; row < whole.rows; row++) {
    for (let k = start[row], strongest = k; k < start[row + 1]; k++) {
      const rows = heard[tileOf[column[k]]];
      if (rows.at(-1) !== row) rows.push(row);
      if (value[k] > value[strongest]) strongest = k;
      home[row] = tileOf[column[strongest]];
    }
  }

  const columnOf = new Int32Array(whole.columns).fill(-1);
  for (const [index, rows] of heard.entries()) {
    if (rows.length === 0) continue;
    const chosen = new Set(ownSectors[index]);
    for (const row of rows) for (let k = start[row]; k < start[row + 1]; k++) chosen.add(column[k]);
    const sectors = Int32Array.from(chosen).sort();
    sectors.forEach((sector, j) => (columnOf[sector] = j));
    const [known, gaps] = [select(whole.entries, rows, columnOf), select(whole.gaps, rows, columnOf)];
    for (const sector of sectors) columnOf[sector] = -1;

    rows.forEach((row, i) => home[row] === index || gaps.places.fill(-1, gaps.start[i], gaps.start[i + 1]));
    const values = new Float32Array(known.places.length);
    for (let k = 0; k < values.length; k++) values[k] = value[known.places[k]];
    const matrix = { rows: rows.length, columns: sectors.length, entries: { ...known, value: values }, gaps };
    yield { index, matrix, sectors, places: gaps.places };
  }
}
