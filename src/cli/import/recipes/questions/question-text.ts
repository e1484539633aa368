import { isObject, type JsonObject } from "../../../../core/json.ts";
import { printedList, textsIn } from "../../cells.ts";
import { type Entry, UNSET } from "../../entry.ts";
import { RowProblem, wordKey } from "../../rows.ts";

/** A shorter context may be in its question by chance. */
const MIN_REPEATED_CHARS = 20;
/** Sets in COPA's form give one word in place of a question. */
const ONE_WORD_QUESTIONS = new Map([
  ["cause", "What was the cause?"],
  ["effect", "What happened as a result?"],
]);

function joined(texts: string[]): string {
  return texts.filter(Boolean).join("\n\n").trim();
}

function transcript(turns: JsonObject[]): string {
  if (turns.at(-1)?.role === "assistant")
    throw new RowProblem("its conversation ends in a reply, which may give the answer away");
  const lines = turns.map(({ role, content }) => `[${role}]\n${joined(textsIn(content))}`);
  return joined(["Write the assistant's next reply in this conversation.", ...lines]);
}

function askedIn(entry: Entry, takesConversation: boolean): string {
  const cell = entry.value("question");
  const isChat =
    Array.isArray(cell) && cell.length > 0 && cell.every((turn) => isObject(turn) && "role" in turn);
  if (!isChat) return entry.paragraphs("question").trim();
  if (cell.every(({ role }) => role !== "assistant"))
    return joined(cell.flatMap(({ content }) => textsIn(content)));
  if (!takesConversation) throw new RowProblem("its question is a conversation with replies in it");
  entry.notes.add("question: a conversation, written out as one message");
  return transcript(cell);
}

function contextIn(entry: Entry): string {
  const cell = entry.value("context");
  if (typeof cell === "string" && /^\s*\[['"]/.test(cell))
    return joined(printedList(cell.trim()) ?? textsIn(cell));
  const { title, sentences } = isObject(cell) ? cell : ({} as Record<string, unknown>);
  if (!Array.isArray(title) || !Array.isArray(sentences)) return entry.paragraphs("context").trim();
  return joined(title.map((name, index) => `${name}\n${textsIn(sentences[index]).join("")}`));
}

/** The question, below its passage if it has one. */
export function questionOf(entry: Entry, takesConversation = false): string {
  const [context, asked] = [contextIn(entry), askedIn(entry, takesConversation)];
  if (!asked) throw new RowProblem("it has no question");
  if (context === "" && entry.columns("context").length > 0)
    entry.notes.add("context: blank, so the question stands alone");
  const image = entry.value("image");
  if (image && !(typeof image === "string" && UNSET.has(wordKey(image))))
    throw new RowProblem("it has a picture, which a model would not see (--map image= keeps such rows)");
  if (context === "" || (context.length >= MIN_REPEATED_CHARS && asked.includes(context))) return asked;
  return `${context}\n\n${ONE_WORD_QUESTIONS.get(asked) ?? asked}`;
}
