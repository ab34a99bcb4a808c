export { solveFactors } from "./als";
export {
  maskedFactorisation,
  predictCells,
  readFactors,
  sparseFactorisation,
  writeFactors,
} from "./factorisation";
export { findDescent, knownEnergy, takeDescent } from "./gradient";
