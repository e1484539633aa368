import type { JsonObject } from "../../core/json.ts";
import type { BooksEndpoint } from "./endpoints.ts";
import { all, type Change, COLLECTIONS, lower, type Office, type Result } from "./office.ts";
import type { Books } from "./schema.ts";

const COLUMNS = "id,time,feed,type,account,other,amount";

export interface StatementLine {
  account: string;
  amount: number;
}

function listEntries({ rows, page_size, page_overlap, links_pages }: Books, params: JsonObject): Result {
  const page = Number(params.page ?? 1);
  const from = (page - 1) * (page_size - page_overlap);
  const to = from + page_size;
  const next_page = links_pages && to < rows.length ? page + 1 : null;
  return { body: { columns: COLUMNS, rows: rows.slice(from, to), next_page } };
}

function getReview({ reviews }: Books, { account, date }: JsonObject): Result {
  const body = reviews.find(
    (review) => lower(review.account) === lower(account) && String(date).startsWith(review.date),
  );
  return body ? { body } : { status: 404, error: `There is no review of "${account}" on ${date}` };
}

function sendStatements(
  { accounts, batch_limit, times_out_after = 0 }: Books,
  params: JsonObject,
  office: Office,
): Result {
  const lines = params.lines as StatementLine[];
  const stranger = lines.find(
    (line) => !accounts.some(({ account }) => lower(account) === lower(line.account)),
  );
  if (stranger) return { status: 404, error: `There is no account "${stranger.account}"` };
  const sent = all(office, "statements").length;
  const changes = lines.slice(0, batch_limit).map(({ account, amount }, at): Change => {
    const id = COLLECTIONS.statements.prefix + (sent + at + 1);
    return { on: "statements", id, record: { statement_id: id, account, amount: String(amount) } };
  });
  const untilTimeout = times_out_after - sent;
  return untilTimeout > 0 && untilTimeout <= changes.length
    ? { status: 504, error: "The gateway timed out", changes: changes.slice(0, untilTimeout) }
    : { body: { received: lines.length }, changes };
}

function withBooks(
  use: (books: Books, params: JsonObject, office: Office) => Result,
): (office: Office, params: JsonObject) => Result {
  return (office, params) =>
    office.item.books
      ? use(office.item.books, params, office)
      : { status: 404, error: "This office keeps no books" };
}

/** What each endpoint of the docs tool does. */
export const BOOKS_HANDLERS: Record<BooksEndpoint, (office: Office, params: JsonObject) => Result> = {
  get_changelog: withBooks(({ changelog }) => ({ body: { notes: changelog } })),
  list_accounts: withBooks(({ accounts }) => ({ body: { accounts } })),
  list_entries: withBooks(listEntries),
  get_review: withBooks(getReview),
  send_statements: withBooks(sendStatements),
  list_statements: (office) => ({ body: { statements: all(office, "statements") } }),
};
