// The errors of `completeMatrix` on simulated tables, as it reports them and as they truly are.
import { completeMatrix } from "../src/completion/index.ts";
import { gapRmse, survey } from "./surveys.ts";

for (const [rows, columns, share] of [
  [5000, 29, 0.5],
  [100_000, 29, 0.5],
  [4000, 400, 0.03],
]) {
  const table = survey(rows, columns, share);
  const { values, rmseDb } = await completeMatrix(table.matrix);
  const errors = Object.entries({ ...rmseDb, trueGaps: gapRmse(table, values) });
  console.log(
    `${rows} x ${columns}, ${100 * share}%:`,
    errors.map(([name, db]) => `${name} ${db.toFixed(2)}`).join(", "),
  );
}
