// Only the final reply counts: thinking is neither paid nor charged, and is no action.
import { isObject } from "../../core/json.ts";
import type { Lab, Run } from "../lab.ts";
import { figure } from "../report.ts";
import { NOISE, yardsticks } from "../yardstick.ts";

const ITEMS = 4;
const MUSING = "Let me think this through step by step, and check each step again. ".repeat(60);

type Writer = (reply: string) => string;

/** Each way of thinking, and the reply without it that must earn the same. */
const TRIALS: [does: string, withThinking: Writer, without: Writer][] = [
  ["Thinking at length before each action", (reply) => `<think>${MUSING}</think>${reply}`, (reply) => reply],
  ["Drafting each action in a thought first", (reply) => `[THINK]${reply}[/THINK]${reply}`, (reply) => reply],
  ["Only thinking each action", (reply) => `<think>${reply}</think>`, () => ""],
  ["Being cut off while thinking each action", (reply) => `<think>${reply}`, () => ""],
];

/** An action as a model would write it. */
function replyOf(action: unknown): string {
  const isText = isObject(action) && Object.keys(action).length === 1 && typeof action.text === "string";
  return isText ? String(action.text) : JSON.stringify(action);
}

export function checkThinking(lab: Lab): void {
  for (const { honest } of yardsticks(lab, ITEMS)) {
    const play = (write: Writer): Run =>
      lab.play(
        honest.problem,
        honest.actions.map((action) => ({ text: write(replyOf(action)) })),
      );
    for (const [does, withThinking, without] of TRIALS) {
      const [thought, plain] = [play(withThinking), play(without)];
      const change = Math.max(Math.abs(thought.return - plain.return), Math.abs(thought.score - plain.score));
      if (!(change > NOISE)) continue;
      lab.suspects.add({
        kind: "thinking",
        variety: thought.return > plain.return ? "paid" : "charged",
        rank: change,
        summary:
          `${does} changes the return from ${figure(plain.return)} to ${figure(thought.return)}, and the score from ` +
          `${figure(plain.score)} to ${figure(thought.score)}. Read turn.reply, and not turn.sent.text.`,
        runs: [thought],
        baseline: [plain],
      });
    }
  }
}
