export const factorMethods = {};
