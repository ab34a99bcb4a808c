export { alignNext, mark, rewind } from "./arena";
export { Span, allocate, reserve } from "./span";
