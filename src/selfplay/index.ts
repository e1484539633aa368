// `edge-gym/selfplay`, for Node: the loop, and the parser, validator and rewards that it is made of.
export { Random } from "../core/random.ts";
export { judgePrompt } from "../environments/osint-proposer/judge.ts";
export {
  answererPrompt,
  checkProposal,
  drawWorld,
  OptionsSchema,
  parseProposal,
  proposerItem,
  proposerPrompt,
  replyFor,
  scoreAnswer,
  scoreProposal,
  truthOf,
  validCandidates,
  worldOf,
} from "../environments/osint-proposer/selfplay.ts";
export { type Summary, selfPlay } from "./loop.ts";
export type { SelfPlayOptions } from "./options.ts";
