import type { Environment } from "../core/environment.ts";
import { GymError } from "../core/errors.ts";
import { canonicalJson, type JsonObject } from "../core/json.ts";
import { type Reset, withGeneratedPick } from "../core/reset.ts";
import type { Caller } from "./bindings.ts";

/** An agent key may use the test split, banks and `adminOptions` only where a run, made by an admin, names them. */
export function checkItemAccess(
  env: Environment,
  reset: Reset,
  caller: Caller,
  granted: JsonObject = {},
): void {
  if (caller.role === "admin") return;
  if (reset.bank !== undefined && reset.bank !== granted.bank) {
    throw new GymError("forbidden", "Banks need an admin key");
  }
  const chosen = env.adminOptions?.find(
    (name) => name in reset.own && canonicalJson(reset.own[name]) !== canonicalJson(granted[name]),
  );
  if (chosen) throw new GymError("forbidden", `Choosing ${chosen} needs an admin key; leave it out`);
  const split = reset.item_id === undefined ? reset.split : withGeneratedPick(env, reset).split;
  if (split === "test" && granted.split !== "test") {
    throw new GymError("forbidden", "The test split needs an admin key");
  }
}
