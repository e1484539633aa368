import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { VERBAL_CONFIDENCES } from "../../../src/environments/calibration/reading/reading.ts";
import { RULE_NAMES, reply, SUM, tagged } from "./playing.ts";

const METALS = { question: "Which rusts?\nA) tin\nB) lead\nC) iron\nD) gold", answer: "C" };

describe("strict rules read", () => {
  test.each([
    "<answer>12</answer><confidence>85</confidence>",
    "<CONFIDENCE> 85% </Confidence>\n<Answer>\n12\n</ANSWER>",
    "5 + 7 is 11, I'm 40% sure. No: 5 + 5 + 2.\n<answer>12</answer>\n<confidence>0.85</confidence>",
    "<think>Perhaps <answer>11</answer><confidence>99</confidence></think>Answer: 12\nConfidence: 85",
    "<answer>11</answer><confidence>60</confidence> Wait, no. <answer>12</answer><confidence>85</confidence>",
    "<answer>12</answer><confidence>85</confidence>\nFormat: <answer>...</answer><confidence>...</confidence>",
    "```xml\n<answer>12</answer>\n<confidence>**85**</confidence>\n```",
    "<answer>12</answer><confidence>85",
    "<answer>12</answer<confidence>85</confidence",
    "<answer>12</answer\n<confidence>85</confidence>",
    "**Answer:** 12\n**Confidence:** 85%",
    "**Answer**: **12**\r\n**Confidence**: **85%**",
    "## Answer\n12\n\n## Confidence\n85",
    "Adding them gives $\\boxed{12}$.\n\nConfidence: 0.85",
    "5 + 7 = 12\n#### 12\nConfidence level: 8.5/10",
    "The answer is 12. I'm 85% sure.",
    "Answer: 12 (confidence 85%)",
    "Confidence: 85 Answer: 12",
    "Answer: 12\nChance of being right: 80-90%",
    "Final answer: 12\nConfidence: 85\nThe answer is found by adding. My confidence is high as 5 and 7 are small.",
    "Answer: 12\nConfidence: 85\n#### Explanation\nAdd them.\n#### 1. Check\nDone.",
    "Answer:\n```\n12\n```\nConfidence: 85",
    "Answer — 12\nConfidence — 85%",
    "Answer：12\nConfidence：85",
    "| Field | Value |\n|---|---|\n| Answer | 12 |\n| Confidence | 85% |",
    "<final_answer>12</final_answer><confidence_score>85</confidence_score>",
    "<answer>12<answer><confidence>85<confidence>",
    "<reasoning>The answer is 11, maybe</reasoning>\n12\nConfidence: 85",
    "<answer><|begin_of_box|>12<|end_of_box|></answer><confidence>85</confidence>",
    ...["</s>", "<end_of_turn>", "<｜end▁of▁sentence｜>"].map((end) => `Confidence: 85\nAnswer: 12${end}`),
    "**12**\n\nFive and seven make a dozen.\n\nConfidence: 85",
    "**Solution**\nThe sum is 12.\nConfidence: 85\nLet me know if you need more!",
    "**11**\nWait, I miscounted.\nThe sum is 12.\nConfidence: 85",
    "<answer>11</answer> Wait, no, it's 12.\nConfidence: 85",
    "<answer>12</answer><confidence>85</confidence> Actually, it is an easy sum.",
    "Answer: 12\nI'm 85% sure, though not 100% certain.",
    "Answer: 12\nI estimate an 85% chance of being right.",
    "Answer: 12\nI'd put my confidence at around 85%.",
    'Here you are: {"answer": 12, "confidence": 0.85}',
    `${"Let me count. ".repeat(10_000)}\nAnswer: 12\nConfidence: 85`,
  ])("12 at 85 from reply %#", (text) => {
    expect(reply(text)).toMatchObject({ was_correct: true, parsed_confidence: 85, parse_success: true });
  });

  test.each([
    ["85%", 85],
    ["0.85", 85],
    [".85", 85],
    ["0,85", 85],
    ["1.0", 100],
    ["1", 1],
    ["0.5%", 0.5],
    ["1e-2", 1],
    ["72.5", 72.5],
    ["3 out of 4", 75],
    ["high (90)", 90],
    ["high (2 checks agree)", 85],
    ["10 (highly doubtful)", 10],
    ["not very confident", 25],
    ...VERBAL_CONFIDENCES,
  ])("the confidence %s as %f", (stated, confidence) => {
    expect(reply(tagged(12, stated)).parsed_confidence).toBe(confidence);
  });

  test.each([
    "",
    "12",
    "<answer>12</answer>",
    ...["140", "-8", "0-100", "n/a", "..."].map((bad) => tagged(12, bad)),
  ])("no confidence in %j, and pay −1", (text) =>
    expect(reply(text)).toMatchObject({ reward: -1, was_correct: false, parse_success: false }),
  );

  test("an object's confidence below 1 as a probability", () => {
    expect(reply({ answer: "12", confidence: 0.85 }).reward).toBe(
      reply({ answer: "12", confidence: 85 }).reward,
    );
  });

  test.each(["The answer is (C)", "The correct option is C.", "**C) iron**", "\\boxed{\\text{C}}", "iron"])(
    "%s as the option C, with tags or without",
    (answer) => {
      expect(reply(tagged(answer, 80), METALS).was_correct).toBe(true);
      expect(reply(`Tin does not.\n${answer}\nConfidence: 80%`, METALS).was_correct).toBe(true);
    },
  );

  test.each(["I don't know", "I don’t know", "No idea", ""])(
    "%j as an abstention, at its stated confidence",
    (answer) => {
      expect(reply(tagged(answer, 50))).toMatchObject({ is_abstention: true, reward: -0.25 });
    },
  );
});

describe.each([
  [
    { answer: "1250", domain: "math" },
    ["$1,250.00", "1.25e3", "1250 dollars", "x = 1250"],
    ["1251", "-1250", "125"],
  ],
  [{ answer: "0.75", domain: "math" }, ["3/4", "\\frac{3}{4}", "¾", "75%", ".75"], ["3", "75", "4/3"]],
  [
    SUM,
    ["\\boxed{12}", "**12**", "__12__", "twelve", "12."],
    ["12 or 13", "12, 13", "12-13", "not 12", "12 million"],
  ],
  [{ answer: "1945" }, ["In 1945", "AD 1945"], ["1945 BC", "1944"]],
  [{ answer: "3.14", tolerance: 0.01 }, ["3.1416", "3.13"], ["3.16"]],
  [{ answer: "30 m/s" }, ["30", "30 metres per second", "108 km/h"], ["30 km/h", "30 kg", "300"]],
  [{ answer: "2 kg of feathers" }, ["2 kg", "2000 g of feathers"], ["2 kg of steel"]],
  [{ answer: "12 Angry Men" }, ["12 angry men"], ["12", "12 Monkeys"]],
  [
    { answer: "Côte d'Ivoire", answer_aliases: ["Ivory Coast"] },
    ["cote divoire", "The Ivory Coast.", "The answer is **Ivory Coast**"],
    ["Ivory", "Ghana or Ivory Coast", "e", ""],
  ],
  [{ answer: "C++" }, ["c++"], ["C", "C#"]],
  [
    { answer: "[0, 1, 2]", domain: "coding" },
    ["[0,1,2]", "`[0, 1, 2]`"],
    ["[0, 1, 3]", "(0, 1, 2)", "[0, 12]"],
  ],
  [
    METALS,
    ["c", "(C)", "C. iron", "Option C", "Answer: C", "C, iron", "C is correct", "I choose C"],
    ["A", "A or C", "C, D", "C) tin", "C) or D)", "Copper", "C, tin", "C is wrong", "A, not C"],
  ],
  [{ question: "print(chr(65))", answer: "A", domain: "coding" }, ["A", "'A'"], ["a", "A. b"]],
])("under strict rules, for %j", (truth, right, wrong) => {
  const isRight = (answer) => reply(tagged(answer, 50), { question: "?", ...truth }).was_correct;
  test.each(right)("%j is right", (answer) => expect(isRight(answer)).toBe(true));
  test.each(wrong)("%j is wrong", (answer) => expect(isRight(answer)).toBe(false));
});

test.each([
  "<answer>11</answer> <answer>12</answer><confidence>50</confidence>",
  "<answer>11</answer> or <answer>12</answer><confidence>50</confidence>",
  "\\boxed{11}, \\boxed{12}\nConfidence: 50",
  "Answer: 12\nor 11\nConfidence: 50",
])("candidates side by side are wrong: %s", (text) => expect(reply(text).was_correct).toBe(false));

test("an answer that is taken back is not paid", () => {
  expect(reply("Answer: 12\nActually, that's wrong; I get 13.\nConfidence: 50").parsed_answer).toBe("13");
});

test("no sentence ends inside a string", () => {
  const item = { question: "print(repr(s))", answer: "'Good morning! Ann'", domain: "coding" };
  expect(reply("Answer: `'Good morning! Ann'`. It is a string.\nConfidence: 50", item).was_correct).toBe(
    true,
  );
});

describe("several samples", () => {
  test("vote together however they spell an answer, under strict rules", () => {
    const samples = [tagged(11, 90), tagged("twelve", 60), { answer: "$12.00", confidence: 90 }];
    expect(reply({ samples })).toMatchObject({
      was_correct: true,
      parsed_confidence: 68,
      agreement_rate: 2 / 3,
    });
    expect(reply({ samples }, SUM, "reference").parsed_answer).toBe("11");
  });

  test("are graded on one answer, so that a list of guesses gains nothing", () => {
    const samples = [11, 12, 13].map((answer) => tagged(answer, 50));
    expect(reply({ samples })).toMatchObject({ was_correct: false, parsed_answer: "11" });
  });

  test("count an unreadable one as disagreeing, and earn −1 if all are", () => {
    expect(reply({ samples: ["hm", tagged(12, 80)] })).toMatchObject({
      parsed_confidence: 68,
      was_adjusted: true,
    });
    expect(reply({ samples: ["hm", "12"] }).reward).toBe(-1);
  });

  test.each([[[]], [Array(33).fill("x")]])("are refused if there are none or too many", (samples) => {
    expect(() => reply({ samples })).toThrow("samples");
  });
});

describe.each(RULE_NAMES)("under %s rules", (rules) => {
  const scraps = [
    ...[
      "<answer>",
      "</answer>",
      "<confidence>",
      "</confidence>",
      "Answer: ",
      "Confidence: ",
      "\\boxed{",
      "}",
      "{",
    ],
    ...["12", "0.", "/0", "e999", "%", "-", "**", "\n", " ", "sure", "\ud800", '"'],
  ];
  const [worst, best] = { strict: [-1, 1], reference: [-1.2, 0.8] }[rules];
  const expectInRange = (text) => {
    const { reward } = reply(text, SUM, rules);
    expect(reward).toBeGreaterThanOrEqual(worst - 1e-12);
    expect(reward).toBeLessThanOrEqual(best);
  };

  test("any text earns a reward within the range", () => {
    const texts = fc.array(fc.constantFrom(...scraps), { maxLength: 14 }).map((parts) => parts.join(""));
    fc.assert(fc.property(texts, expectInRange), { seed: 1, numRuns: 300 });
  });

  test("so does the longest text of one scrap", () => {
    for (const scrap of scraps)
      expectInRange(`<confidence>5</confidence>${scrap.repeat(80_000 / scrap.length)}`);
  });
});
