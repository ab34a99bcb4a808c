// What `rachlab/kernels` needs. Built alone, it leaves the models out of a user's bundle.
export { reserveBytes as reserve, allocateBytes as allocate, mark, rewind } from "./core/arena";
export { firstNonFinite, firstOutside } from "./math/checks";
export { matrixProduct } from "./math/product";
export { createStream, seedStream } from "./random/stream";
export { fillUniform, fillBelow, fillNormal, drawPoisson } from "./random/distributions";
export { elementsForWidth, fillArrayFactor } from "./radio/array-factor";
export { decodeDevices, MAX_SNR_DB } from "./radio/slot";
export { createSectorTable, fillSectorGains, firstNonCosine } from "./cran/pattern";
export { detectPilots } from "./cran/pilots";
export * from "./links/factor/index";
