/** A model's reply with its thinking set apart. */
export interface SplitReply {
  /** What stands outside the thoughts, trimmed. */
  final: string;
  thoughts: string[];
  /** The reply ends inside a thought, as at a token limit. */
  cutOff: boolean;
}

/** A harmony header may name a recipient and a format before its message. */
const HEADER_END = String.raw`(?:[^<\n]|<\|constrain\|>){0,100}<\|message\|>`;

/** How each model family opens and closes a thought. */
const MARKERS: readonly (readonly [opening: string, closing: string])[] = [
  ["<(?:seed:)?(?:think|thinking|thought) ?>", "</ ?(?:seed:)?(?:think|thinking|thought) ?>"],
  ["<reasoning>", "</reasoning>"],
  [String.raw`\[THINK\]`, String.raw`\[/THINK\]`],
  ["◁think▷", "◁/think▷"],
  [String.raw`<\|(?:begin_of_thought|START_THINKING)\|>`, String.raw`<\|(?:end_of_thought|END_THINKING)\|>`],
  [String.raw`<\|channel>thought`, String.raw`<channel\|>`],
  // Harmony. A thought lasts until the final channel or a tool call. With the special tokens
  // stripped, a channel's name is glued to its text.
  [
    String.raw`<\|channel\|>(?:analysis|commentary(?! to=))${HEADER_END}|^\s{0,8}analysis(?=[\w{"<[\\]|\*\*\w)|assistantanalysis`,
    String.raw`<\|channel\|>(?:final|commentary to=)${HEADER_END}|assistantfinal|assistantcommentary to=[\w.]{1,80} ?(?:json)?`,
  ],
];

const OPENINGS = MARKERS.map(([opening]) => `(${opening})`).join("|");
export const THOUGHT_CLOSING = MARKERS.map(([, closing]) => closing).join("|");
const CLOSINGS = MARKERS.map(([, closing]) => new RegExp(closing, "gi"));
/** A marker in a JSON value or between backticks is only talked about. */
const QUOTATION = String.raw`": ?"[^"\\\n]*(?:\\.[^"\\\n]*)*(?="\s*[,}])|\x60[^\x60\s]{1,30}\x60(?!\x60)`;
const NEXT_MARKER = new RegExp(`${OPENINGS}|(?<closing>${THOUGHT_CLOSING})|${QUOTATION}`, "gi");

/** Special tokens that a server may leave in the text. */
const TURN_TOKENS = new RegExp(
  [
    /<\|start\|>assistant|<\|(?:end|return|call|im_end|eo[tm]_id|endoftext|end_of_text)\|>/,
    /<\|(?:(?:START|END)_RESPONSE|(?:begin|end)_of_(?:box|solution))\|>/,
    /<end_of_turn>|<turn\|>|<｜end▁of▁sentence｜>|<\/s>\s*$/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);
const BARE_FINAL_CHANNEL = /^final(?=[A-Z\d{<\\])/;

function search(pattern: RegExp, text: string, from: number): RegExpExecArray | null {
  pattern.lastIndex = from;
  return pattern.exec(text);
}

/** Sets apart what a model thought from what it answered. It takes one pass, whatever the text. */
export function splitThinking(text: string): SplitReply {
  const thoughts: string[] = [];
  const outside: string[] = [];
  let cutOff = false;
  let unread = 0;
  for (let found = search(NEXT_MARKER, text, 0); found; found = NEXT_MARKER.exec(text)) {
    const markerEnd = NEXT_MARKER.lastIndex;
    const closingPattern = CLOSINGS.find((_, family) => found?.[family + 1] !== undefined);
    if (!closingPattern && !found.groups?.closing) continue;
    outside.push(text.slice(unread, found.index));
    if (closingPattern) {
      const closing = search(closingPattern, text, markerEnd);
      thoughts.push(text.slice(markerEnd, closing?.index));
      cutOff = !closing;
      unread = closing ? closingPattern.lastIndex : text.length;
    } else {
      // A lone closing marker: the chat template opened the thought, so all before it was thinking.
      thoughts.push(outside.splice(0).join("\n"));
      unread = markerEnd;
    }
    NEXT_MARKER.lastIndex = unread;
  }
  const tidy = (parts: string[]): string[] =>
    parts.map((part) => part.replace(TURN_TOKENS, "").trim()).filter(Boolean);
  const final = tidy([...outside, text.slice(unread)]).join("\n");
  return { final: final.replace(BARE_FINAL_CHANNEL, ""), thoughts: tidy(thoughts), cutOff };
}
