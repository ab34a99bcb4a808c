export { solveFactors } from "./als";
export {
  maskedFactorisation,
  predictEntries,
  readFactors,
  sparseFactorisation,
  writeFactors,
} from "./factorisation";
export { createDescent, findDescent, takeDescent } from "./gradient";
