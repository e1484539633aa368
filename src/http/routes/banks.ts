import * as z from "zod";
import { invalid, tooLarge } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { BankInfo, Deleted } from "../../core/wire.ts";
import { findBank } from "../../objects/bank/lookup.ts";
import { bankStub } from "../../objects/bank/stub.ts";
import type { BankEntry } from "../../objects/catalogue/api.ts";
import { catalogueStub } from "../../objects/catalogue/stub.ts";
import { streamBody } from "../body.ts";
import { JSON_LINES, route } from "../route.ts";
import { streamLines } from "../stream-lines.ts";

const BANK_NAME = /^[A-Za-z0-9][\w.-]{0,63}$/;

function infoOf({ name, version, count, created_at }: BankEntry): BankInfo {
  return { name, version, count, created_at };
}

export const bankRoutes = [
  route({
    method: "get",
    path: "/banks",
    summary: "The newest version of each bank",
    access: "admin",
    reply: z.object({ banks: z.array(BankInfo) }),
    handle: async ({ gym, env }) => ({
      banks: (await catalogueStub(gym.bindings).banks(env.id)).map(infoOf),
    }),
  }),
  route({
    method: "put",
    path: "/banks/{name}",
    summary: "Upload a new version of a bank, one item a line; all or nothing",
    access: "admin",
    accepts: JSON_LINES,
    reply: BankInfo,
    handle: async ({ gym: { bindings }, env, param, request }) => {
      if (!BANK_NAME.test(param("name"))) {
        throw invalid(["name"], "A bank's name is up to 64 letters, digits, dots, hyphens and underscores");
      }
      if (Number(request.headers.get("content-length")) > LIMITS.bankBytes)
        throw tooLarge("The bank", LIMITS.bankBytes);
      // The object reads the stream itself: it may use 30 s of CPU, where a free Worker has 10 ms.
      const bank = bankStub(bindings, bindings.BANKS.newUniqueId().toString());
      return infoOf(await streamBody(request, (body) => bank.upload(env.id, param("name"), body)));
    },
  }),
  route({
    method: "get",
    path: "/banks/{name}",
    summary: "A bank (`name` or `name@version`) and all its versions",
    access: "admin",
    reply: BankInfo.extend({ versions: z.array(BankInfo) }),
    handle: async ({ gym: { bindings }, env, param }) => {
      const bank = await findBank(bindings, env.id, param("name"));
      return {
        ...infoOf(bank),
        versions: (await catalogueStub(bindings).bankVersions(env.id, bank.name)).map(infoOf),
      };
    },
  }),
  route({
    method: "get",
    path: "/banks/{name}/items",
    summary: "A bank's items, as they were uploaded",
    access: "admin",
    query: z.object({ offset: z.coerce.number().int().min(0).optional().describe("Items to skip") }),
    reply: JSON_LINES,
    handle: async ({ gym: { bindings }, env, param, query }) => {
      const { object } = await findBank(bindings, env.id, param("name"));
      return streamLines((cursor) => bankStub(bindings, object).download(cursor ?? query.offset ?? 0));
    },
  }),
  route({
    method: "delete",
    path: "/banks/{name}",
    summary: "Delete a bank, or with `name@version` one version of it",
    access: "admin",
    reply: Deleted,
    handle: async ({ gym: { bindings }, env, param }) => {
      const bank = await findBank(bindings, env.id, param("name"));
      const versions =
        bank.name === param("name") ? await catalogueStub(bindings).bankVersions(env.id, bank.name) : [bank];
      for (const { object } of versions) await bankStub(bindings, object).remove();
      return { deleted: true };
    },
  }),
];
