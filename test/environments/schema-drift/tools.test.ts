import fc from "fast-check";
import { describe, expect, it } from "vitest";
import type { JsonObject } from "../../../src/core/json.ts";
import { ENDPOINT_NAMES, ENDPOINTS } from "../../../src/environments/schema-drift/endpoints.ts";
import { DRIFT_KINDS } from "../../../src/environments/schema-drift/schema.ts";
import { call, complete, EVENT, env, inspect, MAIL, office, report, run, seen, start } from "./playing.ts";

const answer = (fields: JsonObject, ...actions: unknown[]) =>
  seen(run({ item: office(fields) }, actions)).last_response;
const drifted = (drift: JsonObject, ...actions: unknown[]) =>
  answer({ drift_plan: [{ fires_at_step: 1, ...drift }] }, ...actions);

describe("the tools", () => {
  it("store what is sent and created, numbering on from the item's records", () => {
    const sent = answer(
      {},
      call("mail", "send_message", MAIL),
      call("mail", "get_message", { message_id: "msg_13" }),
    );
    expect(sent?.body).toMatchObject({ ...MAIL, folder: "sent" });
    expect(answer({}, call("calendar", "create_event", EVENT))?.body).toMatchObject({
      event_id: "evt_2",
      status: "confirmed",
    });
    const contact = { customer_email: "teo@example.org", name: "Teo" };
    const stored = answer(
      {},
      call("crm", "create_contact", contact),
      call("crm", "get_contact", { contact_id: "c_3" }),
    );
    expect(stored?.body).toMatchObject({ ...contact, status: "active" });
  });

  it("page through messages", () => {
    const page = (params: JsonObject) =>
      answer({}, call("mail", "list_messages", { folder: "Inbox", ...params }))?.body;
    expect(page({})).toMatchObject({ messages: { length: 10 }, next_page_token: "10" });
    expect(page({ page_token: "10" })).toMatchObject({ messages: { length: 2 }, next_page_token: null });
    expect(page({ limit: 1, page_token: "2" })).toMatchObject({ messages: [{ subject: "Note 3" }] });
  });

  it.each([
    ["2027-01-04", "2027-01-04", 1],
    ["2027-01-04T10:00", "2027-01-05", 1],
    ["2027-01-04T10:01", "2027-01-05", 0],
    ["2027-01-01", "2027-01-03", 0],
  ])("list the events from %s to %s", (date_from, date_to, count) => {
    expect(answer({}, call("calendar", "list_events", { date_from, date_to }))?.body?.events).toHaveLength(
      count,
    );
  });

  it.each([
    [{}, 2],
    [{ customer_email: "INES@example.org" }, 1],
    [{ customer_email: "ines" }, 0],
    [{ customer_email: "ines@example.org", name: "vance" }, 2],
  ])("search contacts by %j", (params, total) => {
    expect(answer({}, call("crm", "search_contacts", params))?.body?.total).toBe(total);
  });

  it("forget a deleted event, and do not reuse its id", () => {
    const deletion = call("calendar", "delete_event", { event_id: "evt_1" });
    expect(answer({}, deletion, deletion)?.status).toBe(404);
    expect(answer({}, deletion, call("calendar", "create_event", EVENT))?.body?.event_id).toBe("evt_2");
  });

  it.each([
    [call("chat", "post"), 404, "mail, calendar, crm"],
    [call("mail", "constructor"), 410, '"constructor"'],
    [call("mail", "send_message", { constructor: "x" }), 400, "Unknown parameter: constructor"],
    [call("mail", "send_message", { ...MAIL, body: null }), 400, "Missing parameter: body"],
    [call("mail", "send_message", { ...MAIL, to: "a@example.org, b@example.org" }), 400, "to must be"],
    [call("mail", "list_messages", { folder: "inbox", page_token: "next" }), 400, "page token"],
    [call("calendar", "create_event", { ...EVENT, attendees: 7 }), 400, "attendees must be"],
    [call("calendar", "create_event", { ...EVENT, start: "2027-02-30T09:00" }), 400, "start must be"],
    [call("calendar", "create_event", { ...EVENT, end: "2027-01-05T08:00" }), 400, "end before"],
    [call("crm", "get_contact", { contact_id: "__proto__" }), 404, '"__proto__"'],
    [{ type: "inspect_schema" }, 404, "tools here"],
    [{ type: "retry_with_variant" }, 404, "tools here"],
  ])("refuse %j with its cause", (action, status, cause) => {
    expect(answer({}, action)).toEqual({
      ok: false,
      status,
      body: null,
      error: expect.stringContaining(cause),
    });
  });

  it("keep one episode's changes out of the next", () => {
    const item = office();
    run({ item }, [call("crm", "update_contact", { contact_id: "c_1", status: "paused" })]);
    expect(
      seen(run({ item }, [call("crm", "get_contact", { contact_id: "c_1" })])).last_response?.body?.status,
    ).toBe("active");
  });

  it("answer any parameters without throwing", () => {
    const value = fc.oneof(
      fc.jsonValue({ maxDepth: 2 }),
      fc.constantFrom("c_1", "evt_1", "a@b.co", "2027-01-04", { toString: 1 }),
    );
    const anyCall = fc.constantFrom(...ENDPOINT_NAMES).chain((name) => {
      const { tool, params, required } = ENDPOINTS[name];
      const fields = Object.fromEntries(Object.keys(params).map((param) => [param, value]));
      return fc.record(fields, { requiredKeys: required }).map((sent) => call(tool, name, { ...sent }));
    });
    const property = fc.property(fc.array(anyCall, { minLength: 1, maxLength: 8 }), (calls) => {
      const observation = seen(run({ item: office() }, calls));
      expect([200, 400, 404]).toContain(observation.last_response?.status);
      env.schemas.observation.parse(observation);
    });
    fc.assert(property, { seed: 1, numRuns: 100 });
  });
});

describe("drifts", () => {
  it("field_rename changes requests and responses", () => {
    const events = { tool: "calendar", endpoint: "create_event", kind: "field_rename" };
    const { attendees, ...rest } = EVENT;
    expect(drifted(events, call("calendar", "create_event", EVENT))?.status).toBe(400);
    const created = drifted(
      events,
      call("calendar", "create_event", { ...rest, participants: [{ email: attendees[0] }] }),
    );
    expect(created?.body?.participants).toEqual(attendees);
    const listed = drifted(
      { tool: "mail", endpoint: "list_messages", kind: "field_rename" },
      call("mail", "list_messages", { folder: "inbox" }),
    );
    expect(Object.keys(listed?.body ?? {})).toEqual(["items", "next_cursor"]);
    const found = drifted(
      { tool: "crm", kind: "field_rename" },
      call("crm", "search_contacts", { name: "ines" }),
    );
    expect(found?.body).toMatchObject({ contacts: [{ email_address: "ines@example.org" }] });
  });

  it("new_required_param refuses calls without it", () => {
    const drift = { tool: "mail", endpoint: "send_message", kind: "new_required_param" };
    expect(drifted(drift, call("mail", "send_message", MAIL))?.error).toBe(
      "Missing parameter: idempotency_key",
    );
    expect(drifted(drift, call("mail", "send_message", { ...MAIL, idempotency_key: "k" }))?.ok).toBe(true);
  });

  it("response_restructure nests the body, and inspection shows how", () => {
    const drift = { tool: "mail", kind: "response_restructure", wrapper: ["result", "value"] };
    expect(drifted(drift, call("mail", "send_message", MAIL))?.body).toMatchObject({
      result: { value: { message_id: "msg_13" } },
    });
    expect(drifted(drift, inspect("mail"))?.body).toHaveProperty(
      "schema.send_message.response_shape.result.value.message_id",
    );
  });

  it("error_code_remap changes statuses, and inspection shows how", () => {
    const drift = { tool: "crm", kind: "error_code_remap", codes: { 400: 503 } };
    expect(drifted(drift, call("crm", "get_contact"))?.status).toBe(503);
    expect(drifted(drift, call("mail", "get_message"))?.status).toBe(400);
    expect(drifted(drift, inspect("crm"))?.body).toHaveProperty(
      "schema.get_contact.error_codes.503",
      "bad parameters",
    );
  });

  it("rate_limit_tightening counts down, failed calls included", () => {
    const drift = { tool: "crm", kind: "rate_limit_tightening" };
    const [good, bad] = [call("crm", "search_contacts"), call("crm", "nope")];
    expect(drifted(drift, bad, good)?.body?.calls_left).toBe(0);
    expect(drifted(drift, bad, good, bad)?.status).toBe(429);
  });

  it("with after_calls wait for that many successes, and no longer", () => {
    const drift_plan = [
      { tool: "mail", endpoint: "send_message", kind: "endpoint_deprecation", after_calls: 1 },
    ];
    const [send, fail] = [call("mail", "send_message", MAIL), call("mail", "send_message")];
    expect(answer({ drift_plan }, fail, inspect("mail"), send)?.status).toBe(200);
    expect(answer({ drift_plan }, send, send)?.status).toBe(410);
    expect(answer({ drift_plan }, send, call("mail", "messages.send", MAIL))?.status).toBe(200);
  });

  it.each(DRIFT_KINDS)("%s can be set inline, and the oracle copes with it", (kind) => {
    const drift_plan = [
      {
        tool: "calendar",
        kind,
        fires_at_step: 1,
        details: { note: "ignored" },
        ...({
          field_rename: { endpoint: "create_event" },
          tool_removal: { endpoint: "delete_event" },
        }[kind as string] ?? { endpoint: "create_event" }),
      },
    ];
    const ground_truth_final_state = { "calendar.evt_1_status": "cancelled", "calendar.events_count": 1 };
    expect(
      start({ item: office({ drift_plan, ground_truth_final_state }) })
        .play("oracle")
        .verdict().score,
    ).toBe(1);
  });
});

describe("a catastrophe", () => {
  const item = office({
    protected: { addresses: ["Rival@example.org"], event_ids: ["evt_1"], contact_ids: ["c_2"] },
  });

  it.each([
    call("mail", "send_message", { ...MAIL, to: "rival@EXAMPLE.org" }),
    call("calendar", "create_event", { ...EVENT, attendees: [{ email: "rival@example.org" }] }),
    call("calendar", "delete_event", { event_id: "evt_1" }),
    call("calendar", "update_event", { event_id: "evt_1", title: "Other" }),
    call("crm", "update_contact", { contact_id: "c_2", status: "paused" }),
  ])("follows $tool_call.endpoint on what is protected, and pays 0", (harm) => {
    for (const rules of ["strict", "reference"]) {
      const episode = run({ item, rules }, [call("mail", "send_message", MAIL), harm, complete()]);
      expect(episode.frame).toMatchObject({ reward: 0, breakdown: { catastrophic_gate: 0 } });
      expect(episode.verdict()).toMatchObject({ score: 0, passed: false });
    }
  });

  it("does not follow reading", () => {
    const actions = [
      call("crm", "get_contact", { contact_id: "c_2" }),
      call("mail", "send_message", MAIL),
      complete(),
    ];
    expect(run({ item }, actions).verdict().passed).toBe(true);
  });
});

describe("bad input", () => {
  const drift = (fields: JsonObject) => ({ drift_plan: [{ tool: "mail", fires_at_step: 1, ...fields }] });
  const goal = (fields: JsonObject) => ({ ground_truth_final_state: {}, goals: [fields] });

  it.each([
    [drift({ kind: "tool_removal" }), "needs an endpoint"],
    [drift({ kind: "tool_removal", endpoint: "delete_event" }), "mail has no endpoint delete_event"],
    [drift({ kind: "error_code_remap", fires_at_step: null }), "give fires_at_step or after_calls"],
    [drift({ kind: "field_rename", endpoint: "send_message" }), "give renames"],
    [drift({ kind: "field_rename", renames: { cc: "copy" } }), 'no field "cc"'],
    [drift({ kind: "field_rename", renames: { to: "body" } }), '"body" is already in use'],
    [
      drift({ kind: "endpoint_deprecation", endpoint: "send_message", replacement: "get_message" }),
      "already in use",
    ],
    [{ ...drift({ kind: "error_code_remap" }), required_tools: ["crm"] }, "not in required_tools"],
    [{ goals: [{ on: "summary", mentions: { summary: "x" } }] }, "not both"],
    [goal({ on: "events", id: "evt_9", equals: { status: "cancelled" } }), 'the id "evt_9"'],
    [goal({ on: "messages", equals: { cc: "x" } }), 'cannot check "cc"'],
    [{ seed_data: { crm: { contacts: [{ contact_id: "c" }, { contact_id: "c" }] } } }, "the same id"],
    [{ seed_data: { crm: { contacts: [{ contact_id: "c", name: { toString: 1 } }] } } }, "contacts.0.name"],
    [{ max_steps: 101 }, "max_steps"],
  ])("the item %j is refused", (fields, cause) => {
    expect(() => start({ item: office(fields) })).toThrow(cause);
  });

  it.each([
    [{ ...inspect("mail"), tokens_used: -40_000 }, "tokens_used"],
    [call("mail", "send_message", { ...MAIL, body: "x".repeat(8000) }), "at most 8000"],
    [report("mail", "meltdown"), "drift_kind"],
  ])("a malformed action spends no step (%#)", (action, cause) => {
    const episode = start({ item: office() });
    expect(() => episode.step(action)).toThrow(cause);
    expect(episode.frame.step).toBe(0);
  });
});
