import { PHRASES } from "../../../data/bug-triage/phrases.ts";
import type { Fault, Scenario } from "../../../data/bug-triage/products.ts";
import { capitalise, twoDigits } from "../../core/generating.ts";
import type { JsonObject } from "../../core/json.ts";
import type { Random } from "../../core/random.ts";
import type { Report } from "./schema.ts";

const IN_METADATA_CHANCE = 0.2;
const UNSAID_CHANCE = 0.3;
const ASIDE_CHANCE = 0.5;
const LOGS_CHANCE = 0.6;

/** What a generated report must tell its reader. */
export interface Facts {
  productName: string;
  scenario: Scenario;
  fault: Fault;
  users: number;
  regression: boolean;
  workaround: boolean;
  version: string | undefined;
  hasSteps: boolean;
}

function phrase(templates: readonly string[], random: Random, values: Record<string, string> = {}): string {
  return capitalise(
    random.pick(templates).replace(/\{(\w+)\}/g, (_slot, name: string) => values[name] as string),
  );
}

function usersSentence(users: number, random: Random): string {
  // Not toLocaleString: Intl takes many milliseconds to load its data on first use.
  const separator = random.pick([",", ""]);
  const spell = (count: number): string => String(count).replace(/(\d)(\d{3})$/, `$1${separator}$2`);
  const part = random.int(2, users - 2);
  return phrase(PHRASES.users, random, {
    users: spell(users),
    part: spell(part),
    rest: spell(users - part),
    total: spell(users * random.int(3, 12) + random.int(1, 90)),
  });
}

function stepsParagraph({ scenario: { steps }, hasSteps }: Facts, random: Random): string {
  if (!hasSteps) return phrase(PHRASES.noSteps, random);
  return phrase(PHRASES.steps, random, {
    numbered: steps.map((step, place) => `${place + 1}. ${capitalise(step)}`).join("\n"),
    bullets: steps.map((step) => `- ${step}`).join("\n"),
    prose: `${steps.slice(0, -1).join(", ")}, then ${steps.at(-1)}`,
  });
}

function logsOf({ fault }: Facts, hour: string, random: Random): string | null {
  if (!random.chance(LOGS_CHANCE)) return null;
  const lines = [...random.sample(PHRASES.logNoise, random.int(1, 2)), ...(fault.log ? [fault.log] : [])];
  const minute = twoDigits(random.int(0, 29));
  const second = random.int(0, 50);
  return lines.map((line, place) => `${hour}:${minute}:${twoDigits(second + place * 2)} ${line}`).join("\n");
}

export function writeReport(facts: Facts, random: Random): Omit<Report, "bug_id"> {
  const { productName, scenario, fault, users, regression, workaround, version } = facts;
  const metadata: JsonObject = { component: scenario.component };
  const details: string[] = [];

  if (random.chance(IN_METADATA_CHANCE)) metadata.affected_users = users;
  else details.push(usersSentence(users, random));

  if (random.chance(IN_METADATA_CHANCE)) metadata.regression = regression;
  else if (regression) details.push(phrase(PHRASES.regression, random));
  else if (!random.chance(UNSAID_CHANCE)) details.push(phrase(PHRASES.noRegression, random));

  const way = { way: scenario.workaround };
  if (workaround) details.push(phrase(PHRASES.workaround, random, way));
  else if (!random.chance(UNSAID_CHANCE)) details.push(phrase(PHRASES.noWorkaround, random, way));

  const release = `${productName} ${version}`;
  const versionInText = random.chance(IN_METADATA_CHANCE);
  if (versionInText) details.push(phrase(version ? PHRASES.version : PHRASES.noVersion, random, { release }));
  if (random.chance(ASIDE_CHANCE)) details.push(phrase(PHRASES.asides, random));

  const paragraphs = [stepsParagraph(facts, random), random.shuffle(details).join(" ")];
  const hour = twoDigits(random.int(6, 22));
  const day = `2025-${twoDigits(random.int(1, 12))}-${twoDigits(random.int(1, 28))}`;
  return {
    title: fault.title,
    description: [fault.symptom, ...random.shuffle(paragraphs)].filter(Boolean).join("\n\n"),
    logs: logsOf(facts, hour, random),
    environment: `${version && !versionInText ? release : productName}, ${random.pick(PHRASES.deployments)}`,
    reporter: random.pick(PHRASES.reporters),
    created_at: `${day}T${hour}:${random.int(30, 59)}:00Z`,
    metadata,
  };
}
