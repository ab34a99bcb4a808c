// Numbers as people write them in tables: 1234.5, 1234,5, 1,234.5, 1.234,5, 1 234,5 and −3.

/** The decimal mark of a file, where its cells show it. */
export type DecimalMark = "." | "," | undefined;

const PLAIN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
/** 1,234 or 1.234: a decimal fraction to some, a thousand and more to others. */
const EITHER = /^[+-]?[1-9]\d{0,2}[.,]\d{3}$/;
const GROUPED = {
  ".": /^[+-]?[1-9]\d{0,2}([, '])\d{3}(\1\d{3})*(\.\d*)?$/,
  ",": /^[+-]?[1-9]\d{0,2}([. '])\d{3}(\1\d{3})*(,\d*)?$/,
};

function tidy(cell: string): string {
  return cell.trim().replaceAll("\u2212", "-").replaceAll("\u2019", "'").replace(/\s/g, " ");
}

function readWith(text: string, mark: "." | ","): number {
  const bare = GROUPED[mark].test(text) ? text.replace(mark === "." ? /[, ']/g : /[. ']/g, "") : text;
  if (bare.includes(mark === "." ? "," : ".")) return NaN;
  const plain = bare.replace(",", ".");
  return PLAIN.test(plain) ? Number(plain) : NaN;
}

/** The mark that the unambiguous cells agree on. Without any, a semicolon file that has 1,234 means a fraction. */
export function decimalMarkOf(cells: readonly string[], delimiter: string): DecimalMark {
  const texts = cells.map(tidy);
  const needs = (mark: "." | ",", other: "." | ","): boolean =>
    texts.some((text) => !Number.isNaN(readWith(text, mark)) && Number.isNaN(readWith(text, other)));
  const [point, comma] = [needs(".", ","), needs(",", ".")];
  if (point !== comma) return point ? "." : ",";
  const doubtful = texts.filter((text) => EITHER.test(text));
  const onlyCommas = doubtful.length > 0 && doubtful.every((text) => text.includes(","));
  return !point && delimiter === ";" && onlyCommas ? "," : undefined;
}

/** The number in a cell, NaN if there is none, or "ambiguous" if the file does not settle which of two it is. */
export function readNumber(cell: string, mark: DecimalMark): number | "ambiguous" {
  if (mark !== "," && PLAIN.test(cell)) return Number(cell);
  const text = tidy(cell);
  if (EITHER.test(text)) {
    if (text.includes(".")) return mark === "," ? "ambiguous" : Number(text);
    return mark === undefined ? "ambiguous" : readWith(text, mark);
  }
  const withPoint = readWith(text, ".");
  return Number.isNaN(withPoint) ? readWith(text, ",") : withPoint;
}
