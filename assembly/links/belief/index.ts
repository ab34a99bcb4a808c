export { createArchive, extendArchive, forget, restoreArchive } from "./archive";
export { classifyByBelief, prepareBelief } from "./classifier";
