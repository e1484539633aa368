export { type ContractCheck, type ContractOptions, contractChecks } from "./contract.ts";
