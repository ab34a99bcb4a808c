export { Mark, alignNext, mark, rewind } from "./arena";
export { Grid } from "./grid";
export { Groups, gather, groupByKey, ownersOf } from "./groups";
export { List } from "./list";
export { Span, allocate, reserve } from "./span";
