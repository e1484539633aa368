import * as z from "zod";
import { SPLITS } from "../../../core/environment.ts";

export const DOSSIER_TASK = "dossier";

const Chance = z.number().min(0).max(1);

/** An item holds the knobs themselves, so that a stored episode outlives a change to the table of levels. */
export const ArchiveKnobs = z.object({
  people: z.int().min(4).max(16).describe("People in a share register or a travel log"),
  events: z.int().min(0).max(120).describe("Recorded sales or trips in such a file"),
  namesakes: z.int().min(1).max(6).describe("People who bear each name"),
  interval: z
    .int()
    .min(0)
    .max(30)
    .describe("Days between runs of standing orders and itineraries; 0 for none"),
  towns: z.int().min(4).max(5).describe("Towns in a travel log"),
  accounts: z.int().min(4).max(60).describe("Aliases on a forum"),
  bookings: z.literal([1, 3, 5, 7, 9]).describe("Aliases that one meet-up's takings cover"),
  corrections: Chance.describe("The chance that a record is corrected or withdrawn"),
  conflicts: Chance.describe("The chance that a less trusted source contradicts a record"),
  reversals: Chance.describe("The chance that a notice overrules an earlier one"),
  fractions: Chance.describe("The chance that a sale is of a fraction of a holding"),
  by_rank: Chance.describe("The chance that a sale names a party as the largest or smallest holder"),
  shuffled: z.boolean().describe("Records are out of date order"),
  names_only: z.boolean().describe("Share registers give a name and an employer in place of an id"),
});

const ArchiveSpec = ArchiveKnobs.extend({ seed: z.int(), split: z.enum(SPLITS) }).refine(
  ({ bookings, accounts }) => bookings < accounts,
  "A forum needs more accounts than bookings",
);

export const DossierSchema = z.object({
  archive: ArchiveSpec,
  leads: z.array(z.string().max(300)).max(24).describe("What is known of each code name"),
  steps: z.int().min(2).max(100).describe("Actions in an episode, in place of max_steps"),
});

export type ArchiveKnobs = z.infer<typeof ArchiveKnobs>;
export type ArchiveSpec = z.infer<typeof ArchiveSpec>;
export type Dossier = z.infer<typeof DossierSchema>;

export type Relation = "invested_with" | "vouched_for" | "travelled_with";

/** What a look-up returns, as lines of text under headings. */
export type CaseFile = { title: string; sections: Record<string, string[]> };
