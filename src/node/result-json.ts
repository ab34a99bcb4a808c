// A result as JSON with one row a line. It goes in pieces, because a large sweep does not fit in one string.
import type { Result } from "../study/run.ts";

const ROWS = ',\n  "rows": [\n';
const END = "\n  ]\n}\n";
const ROWS_A_PIECE = 200;

export function* resultJson({ rows, ...head }: Result): Generator<string> {
  yield JSON.stringify(head, null, 2).slice(0, -"\n}".length) + ROWS;
  for (let first = 0; first < rows.length; first += ROWS_A_PIECE) {
    const lines = rows.slice(first, first + ROWS_A_PIECE).map((row) => `    ${JSON.stringify(row)}`);
    yield (first > 0 ? ",\n" : "") + lines.join(",\n");
  }
  yield END;
}

/** The result in exactly what `resultJson` gave. */
export function resultInJson(bytes: Buffer): Result {
  const headEnd = bytes.indexOf(ROWS);
  const rows: Result["rows"] = [];
  const last = bytes.length - END.length;
  for (let start = headEnd + ROWS.length; start < last;) {
    const end = bytes.indexOf("\n", start);
    rows.push(JSON.parse(bytes.toString("utf8", start, end < last ? end - 1 : end)));
    start = end + 1;
  }
  return { ...JSON.parse(`${bytes.toString("utf8", 0, headEnd)}}`), rows };
}
