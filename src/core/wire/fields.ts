import * as z from "zod";
import { Identifier } from "../reset.ts";

export const Fields = z.record(z.string(), z.unknown());
export const Interval = z.tuple([z.number(), z.number()]).nullable().describe("95%; null below two items");
export const RequestId = Identifier.nullish().describe("Makes a retry return the first reply");

/** A stand-in, which an environment's OpenAPI document replaces with its own schema. */
export const AnyReset = z.custom<Record<string, unknown>>().describe("Reset options");

export const BankVersion = z.object({ name: z.string(), version: z.int() });
export type BankVersion = z.infer<typeof BankVersion>;
