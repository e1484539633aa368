/** What a reply was understood to say. */
export interface Reading {
  answer: string;
  /** From 0 to 100. */
  confidence: number;
  confidence_source: "tag" | "label" | "verbal" | "clipped" | "inferred" | "default";
  answer_source: "tag" | "label" | "full_text" | "last_sentence" | "empty";
  is_abstention: boolean;
  parse_success: boolean;
}

export const VERBAL_CONFIDENCES: readonly (readonly [phrase: string, confidence: number])[] = [
  ["very sure", 90],
  ["very certain", 90],
  ["extremely sure", 95],
  ["absolutely sure", 98],
  ["certain", 88],
  ["confident", 78],
  ["sure", 75],
  ["fairly sure", 70],
  ["somewhat sure", 60],
  ["unsure", 35],
  ["uncertain", 30],
  ["not sure", 25],
  ["very unsure", 15],
  ["very uncertain", 15],
  ["no idea", 5],
  ["no clue", 5],
  ["high", 85],
  ["medium", 50],
  ["low", 25],
  ["moderate", 55],
  ["probably", 65],
  ["likely", 65],
  ["unlikely", 30],
  ["doubtful", 20],
];

/** The first listed phrase that is present, unless it is only part of a longer one, as "sure" is of "not sure". */
export function verbalConfidence(isPresent: (phrase: string) => boolean): number | undefined {
  const present = VERBAL_CONFIDENCES.filter(([phrase]) => isPresent(phrase));
  return present.find(
    ([phrase]) => !present.some(([other]) => other !== phrase && other.includes(phrase)),
  )?.[1];
}
