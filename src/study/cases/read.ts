// A table of cases: a column of names, and a column for each key that differs between them.
import { InputError, quote } from "../../base/errors.ts";
import { LIMITS } from "../../base/limits.ts";
import { type Key, type Tree, groupsOf, rootKey, wordsOf } from "../../model/tree.ts";
import { type Table, type TableRow, readTable } from "../../tables/read.ts";
import { columnKey, isGap } from "../../tables/table.ts";
import { modelNamed } from "../models.ts";
import { splitPath } from "../scenario/edit.ts";
import { parseValue } from "../scenario/text.ts";
import { entryOf } from "./list.ts";

interface Column {
  index: number;
  path: string;
  /** The declarations that the path can mean: several where a `type` decides, and none if it is no key. */
  keys: Key[];
}

/** The path that a heading means, whatever its letter case, and its declarations under any `type`. */
function columnOf(heading: string, index: number, scenario: Tree): Column {
  const root = rootKey(modelNamed(scenario.model));
  let [keys, given]: [Key[], unknown] = [[root], scenario];
  const names = splitPath(scenario, heading).map((typed) => {
    given ??= keys[0]?.default;
    const groups = keys.flatMap(groupsOf);
    const known = [...groups, given ?? {}].flatMap((group) => Object.keys(group));
    const name = known.includes(typed) ? typed : (known.find((one) => same(one, typed)) ?? typed);
    const items = keys
      .flatMap(({ forms }) => forms)
      .flatMap((form) => (form.is === "map" || (form.is === "list" && /^\d+$/.test(name)) ? form.item : []));
    keys = [...groups.flatMap((group) => (Object.hasOwn(group, name) ? group[name] : [])), ...items];
    given = (given as Tree | undefined)?.[name];
    return name;
  });
  return { index, path: names.join("."), keys };
}

const same = (a: string, b: string): boolean => columnKey(a) === columnKey(b) && columnKey(a) !== "";

/** Reads the cells of one column. Undefined leaves the key as the scenario has it. */
function cellReader(table: Table, { index, path, keys }: Column, scenario: Tree): (row: TableRow) => unknown {
  const forms = new Set(keys.flatMap((key) => key.forms.map(({ is }) => is)));
  const words = [...keys.flatMap(wordsOf), ...(forms.has("flag") ? [true, false] : [])];
  const namesFile = keys.some((key) => key.read ?? key.module);
  const takesNumber = forms.has("number") || !(forms.has("text") || namesFile);
  const parsed = new Map<string, unknown>();

  return (row) => {
    const text = table.text(row, index);
    const word = words.find((one) => String(one).toLowerCase() === text.toLowerCase());
    if (word !== undefined) return word;
    if (/^#\S+$/.test(text))
      table.reject(row, index, "that is a spreadsheet's error; correct it, or empty the cell");
    // "none" and "null" may mean that the key is to be removed, so they are not passed over.
    if (isGap(text) && !/^(none|null)$/i.test(text)) return undefined;
    if (/^[[{]/.test(text)) {
      const place = `${table.name}, line ${row.line}: ${path}`;
      if (!parsed.has(text)) parsed.set(text, parseValue(text, place, { scenario, path }));
      return parsed.get(text);
    }
    const number = takesNumber ? table.maybeNumber(row, index) : NaN;
    if (Number.isNaN(number)) return text;
    // 30.000 devices are not 30. Files with semicolons mostly come from where 1.800 is 1800.
    const mayBeGrouped = table.delimiter === ";" && !table.decimalMark;
    const counts = keys.some((key) => key.forms.some((form) => form.is === "number" && form.whole));
    if ((counts || mayBeGrouped) && /^[1-9]\d{0,2}[.,]\d{3}$/.test(text) && number < 1000)
      table.reject(row, index, "seems to have a thousands separator; write the number without one");
    return number;
  };
}

/** The list that a scenario's `cases` holds in place of this table. Files that it names are not read yet. */
export function readCases(text: string, name: string, scenario: Tree): Tree[] {
  const { table, rows } = readTable(text, { name, columns: ["name"], mostRows: LIMITS.sweepPoints });
  const nameColumn = table.need("name");
  if (rows.length === 0) throw new InputError(`${name}: has no cases under its header`);

  const columns: Column[] = [];
  for (const [index, heading] of table.header.entries()) {
    const filled = rows.find(({ cells }) => cells[index].trim());
    if (index === nameColumn || !filled || heading.trim().startsWith("#")) continue;
    if (!heading.trim()) table.fail(filled, `column ${index + 1} has a value, but no key path above it`);
    const column = columnOf(heading.trim(), index, scenario);
    // Passing over it would run every case without what may be its devices.
    if (column.keys.length === 0 && !column.path.includes(".")) {
      throw new InputError(
        `${name}: the column ${quote(column.path)} is no key. Head it with a whole key path, such as traffic.devices, or begin its heading with # to have it passed over`,
      );
    }
    if (columns.some(({ path }) => path === column.path))
      throw new InputError(`${name}: two columns are named ${quote(column.path)}; keep one`);
    columns.push(column);
  }
  if (columns.length > LIMITS.sweptKeys)
    throw new InputError(`${name}: has ${columns.length} keys, but at most ${LIMITS.sweptKeys} are allowed`);

  const last = rows.at(-1)!;
  if (/^((grand )?total|sum|[^\p{L}\p{N}]+):?$/iu.test(table.text(last, nameColumn)))
    table.reject(
      last,
      nameColumn,
      "that looks like the foot of the table; remove the row, or rename the case",
    );

  const readers = columns.map((column) => cellReader(table, column, scenario));
  return rows.map((row) => {
    const values: Tree = {};
    columns.forEach(({ path }, i) => {
      const value = readers[i](row);
      if (value !== undefined) values[path] = value;
    });
    return entryOf({ name: table.text(row, nameColumn), line: row.line, values });
  });
}
