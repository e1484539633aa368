// Model-written. The names that drifts bring in. Each split draws on its own, so each list has six or more.

export const FIELD_NAMES: Record<string, string[]> = {
  to: ["recipient", "to_address", "send_to", "destination", "addressee", "deliver_to"],
  subject: ["subject_line", "topic", "heading", "mail_subject", "headline", "subject_text"],
  body: ["content", "body_text", "message_text", "text", "plain_body", "mail_content"],
  folder: ["mailbox", "folder_name", "label", "mail_folder", "box_name", "in_folder"],
  title: ["event_name", "event_title", "caption", "display_name", "meeting_name", "headline"],
  start: ["starts_at", "start_time", "begins", "begin_at", "opens_at", "time_start"],
  end: ["ends_at", "end_time", "finishes", "finish_at", "closes_at", "time_end"],
  attendees: ["participants", "guests", "invitees", "guest_list", "members", "invited_emails"],
  date_from: ["since", "range_start", "from_date", "time_min", "earliest", "window_start"],
  date_to: ["until", "range_end", "to_date", "time_max", "latest", "window_end"],
  event_id: ["event_ref", "event_key", "entry_id", "event_uid", "meeting_id", "booking_id"],
  customer_email: ["email_address", "contact_email", "primary_email", "email", "mail_address", "work_email"],
  name: ["full_name", "contact_name", "display_name", "person", "person_name", "known_as"],
  company: ["organisation", "employer", "account_name", "firm", "company_name", "business"],
  contact_id: ["contact_ref", "contact_key", "record_id", "contact_uid", "person_id", "customer_id"],
  lines: ["statements", "batch", "balances", "records", "line_items", "postings"],
  status: ["state", "lifecycle_stage", "account_status", "stage", "standing", "contact_state"],
};

/** Other words for the verb of an endpoint's name. */
export const ENDPOINT_WORDS: Record<string, string[]> = {
  list: ["browse", "query", "index", "enumerate", "scan", "fetch"],
  send: ["dispatch", "submit", "deliver", "post", "transmit", "queue"],
  create: ["insert", "add", "register", "new", "make", "open"],
  update: ["patch", "modify", "edit", "amend", "revise", "alter"],
  search: ["find", "query", "lookup", "filter", "match", "locate"],
};

export const NEW_PARAMS = [
  "idempotency_key",
  "request_token",
  "client_ref",
  "trace_id",
  "audit_note",
  "caller_tag",
  "correlation_id",
  "change_reason",
  "source_app",
  "nonce",
  "operation_key",
  "requested_by",
];

export const WRAPPERS = [
  "data",
  "result",
  "payload",
  "response",
  "envelope",
  "output",
  "value",
  "resource",
  "attributes",
  "reply",
  "document",
  "outcome",
];
