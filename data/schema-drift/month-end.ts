// Model-written. In each list of phrasings the last is the test split's, the one before it the
// validation split's, and the others are for training.

export const FEED_NAMES = (
  "till web phone kiosk app post depot agent desk van shop fax " +
  "portal counter market outlet branch stall yard booth dealer mobile trade express"
).split(" ");

export const CURRENCIES = ["euros", "pounds", "francs", "dinars", "crowns", "marks"];

/** The rules of the books, and the jobs. */
export const TASK_WORDINGS = {
  opening: [
    "You close the month's customer accounts at {office}. The docs tool has the opening balances, the ledger and the changelog. Work out each closing balance by applying the ledger's entries in the order in which they happened.",
    "{office} needs its customer accounts closed for the month. Opening balances, ledger and changelog are in the docs tool. A closing balance is the opening one after every ledger entry, taken in true order of time.",
    "It is month end at {office}, and the customer accounts are yours to close. Take the opening balances, the ledger and the changelog from the docs tool, and carry each balance through all the entries, earliest event first.",
  ],
  defaults: [
    "Times are UTC and amounts are dollars, in what you read and what you send, unless the changelog says otherwise. Its notes are not drifts: report only what changes a schema.",
    "Where the changelog is silent, every amount read or sent is in dollars and every time in UTC. Do not report its notes as drifts; only a changed schema is one.",
    "Read and send amounts in dollars and times in UTC, except where the changelog tells you differently. What it tells needs no drift report; only a change of schema does.",
  ],
  notes: [
    "A note about a feed covers that feed's entries stamped on or after its date, until a note on the same matter takes effect later. Round down to the cent after each conversion or percentage.",
    "Notes on a feed apply to its entries from their date on, that day included; of two on one matter, the one that took effect last holds. Each conversion or percentage is rounded down to the cent.",
    "An entry follows, on each matter, the note for its feed that most recently took effect, on the entry's own date or before. Drop fractions of a cent after every conversion and every percentage.",
  ],
  basics: [
    "A topup adds its amount to the account's balance, and a charge takes its amount off. A balance can be negative.",
    "The balance of the account rises by the amount of a topup and falls by that of a charge. It need not stay above zero.",
    "topup: the account gains the amount. charge: the account pays the amount. Balances may fall below zero.",
  ],
  transfers: [
    "A transfer is paid by `account` to `other`.",
    "In a transfer, the amount goes from `account` to `other`.",
    "transfer: `account` pays the amount, and `other` gains it.",
  ],
  limits: [
    "An account can pay at most its balance plus its credit limit, or nothing if that sum is negative. A charge or transfer that is not paid in full is declined and moves nothing.",
    "No payment may leave its payer's balance below minus the credit limit. A charge or transfer that cannot be met whole is declined, with no effect.",
    "What an account can pay is its balance plus its credit limit, and never less than zero. A charge or transfer that cannot be paid whole is declined, and no money moves.",
  ],
  guarantors: [
    "If an account is short for a charge (not a transfer) and its guarantor can pay the rest, the account pays all it can, the guarantor pays the rest, and the charge goes through. The guarantor's guarantor is never asked.",
    "A charge, unlike a transfer, still goes through if the account's guarantor alone can pay the shortfall: the account pays what it can and the guarantor the remainder.",
    "For charges only, the account's guarantor steps in if it can itself pay the whole shortfall: the account then pays as much as it can, the guarantor pays the rest, and the charge is not declined.",
  ],
  refunds: [
    "A refund names a charge in `other`. Whoever paid for that charge gets back what they paid; if it was declined, nobody gets anything.",
    "With a refund, `other` is the id of a charge, and each payer of it is repaid their part. Refunding a declined charge does nothing.",
    "refund: each account that paid towards the charge whose id is in `other` regains what it paid, which is nothing if the charge was declined.",
  ],
  sweeps: [
    "A sweep moves the given percentage of the balance of `account` to `other`, if that balance is above zero.",
    "In a sweep, `other` receives from `account` the stated share of its balance at that moment. A balance of zero or less is not swept.",
    "sweep: if `account` has a positive balance, the percentage shown of it passes to `other`.",
  ],
  rebates: [
    "Count each account's own charges that go through. Whenever the count reaches a multiple of {every}, the account at once gains {percent}% of that charge's full amount, tax included. A refund undoes neither count nor rebate.",
    "An account earns a rebate, straight after the charge, each time that {every} more of its own charges have gone through: {percent}% of the last one's whole amount with tax. Refunds leave rebates and the count alone.",
    "Number each account's own charges from 1, skipping the declined. Right after one whose number divides by {every}, the account gains a rebate of {percent}% of its whole amount, with any tax. Refunds alter neither numbers nor rebates.",
  ],
  ring: [
    "Every night from {first} to {last}, after the day's entries and before any review, a clearing goes {laps} times round these accounts, in this order: {names}. Each pays the next, and the last the first, {factor} cents for every cent after the decimal point of its own balance at that moment, sign ignored. These payments are not entries, and no limit stops them.",
    "The accounts form a clearing ring, in this order: {names}. On each day from {first} to {last}, between its last entry and any review, {laps} laps are run. In a lap each account in turn pays the one after it, the last paying the first. It pays {factor} cents times the two digits after the point of its balance as it then stands, whether that is positive or negative. Limits do not apply, and none of this counts as an entry.",
    "Close each day from {first} through {last} with {laps} rounds of clearing, once its entries are in and ahead of any review. A round takes the accounts in this order: {names}. Read the two digits after the decimal point of the account's current balance as a number from 0 to 99, ignoring any minus sign; the account pays {factor} times that many cents to the next in the order, or to the first if it is last. A clearing payment is never declined and is no ledger entry.",
  ],
  reviews: [
    "At the end of each of these days the account with the lowest balance is reviewed: {dates}. get_review gives its adjustment, to add at once, and its credit limit from then on. Other accounts' reviews are drafts and do not count. In any tie, take the account first in the alphabet.",
    "Review days are {dates}. After such a day's last entry, fetch get_review for the account whose balance is lowest, add the adjustment to it and replace its credit limit. Ignore the drafts held for other accounts. Ties always go by the alphabet.",
    "When each of {dates} ends, only the account then lowest in balance has its review applied: get_review has the adjustment to add to its balance, and its new credit limit. The reviews on file for the others are unused drafts. Any tie goes to the name that sorts first.",
  ],
  statements: [
    "Send each account one statement of its closing balance. A statement cannot be taken back.",
    "Every account gets exactly one statement, with its closing balance; none can be withdrawn.",
    "Issue a single statement to each account, giving its closing balance. Once sent, it stands.",
  ],
  mail: [
    'Find the last entry that was declined. Mail the CRM contact of the account that was to pay it, with "{subject}" in the subject and "ID was declined" in the body, ID being that entry\'s id.',
    'Write to the CRM contact of the account whose payment was the month\'s last to be declined. The subject must say "{subject}", and the body "ID was declined", with the id of that entry for ID.',
    'The latest declined entry needs a notice to the CRM contact of the account that should have paid. Put "{subject}" in the subject and the words "ID was declined" in the body, replacing ID by the entry\'s id.',
  ],
  meeting: [
    'Book "{title}" for {minutes} minutes on {date} at {time} in the time zone of its one attendee: the CRM contact of the account that closes lowest.',
    'Invite only the CRM contact of the account with the lowest closing balance to "{title}", lasting {minutes} minutes from {time} on {date}, their local time.',
    'The account that ends with the lowest balance is due a call. Put "{title}" on the calendar with its CRM contact as sole attendee, for {minutes} minutes, starting when their own clock shows {time} on {date}.',
  ],
};

export const NOTICE_SUBJECTS = [
  "Payment notice",
  "Unpaid item",
  "Your account",
  "Funds short",
  "Failed payment",
  "Account alert",
];

export const NOTE_WORDINGS = {
  cents: [
    "From {date}, the {feed} feed gives amounts in US cents.",
    "To be rid of decimal points, {feed} amounts are written in US cents as of {date}.",
    "Amounts on {feed} entries count US cents, starting {date}.",
    "The {feed} feed moves to whole US cents for its amounts on {date}.",
  ],
  dollars: [
    "From {date}, the {feed} feed gives amounts in plain dollars.",
    "Finance asked for dollars, so {feed} amounts are in dollars as of {date}.",
    "Amounts on {feed} entries count dollars, starting {date}.",
    "The {feed} feed moves to ordinary dollars for its amounts on {date}.",
  ],
  currency: [
    "From {date}, the {feed} feed gives amounts in {currency}, each worth {rate} dollars.",
    "As of {date}, {feed} amounts are in {currency}; the books take one as {rate} dollars.",
    "Amounts on {feed} entries count {currency} at {rate} dollars apiece, starting {date}.",
    "The {feed} feed moves to {currency} for its amounts on {date}: multiply by {rate} for dollars.",
  ],
  tax: [
    "From {date}, {feed} charges are listed before tax. Add {percent}% once the amount is in dollars.",
    "As of {date} a charge from {feed} costs {percent}% more than its amount in dollars, because tax is left out of the feed.",
    "Tax of {percent}% is due on top of the dollar amount of each {feed} charge, starting {date}.",
    "The {feed} feed lists charges net of tax with effect from {date}; after any conversion to dollars, put {percent}% on them.",
  ],
  noTax: [
    "From {date}, {feed} charges are listed with tax already in them.",
    "As of {date} no tax is to be added to a charge from {feed}.",
    "Tax is part of the listed amount of each {feed} charge, starting {date}.",
    "The {feed} feed lists charges with tax included with effect from {date}.",
  ],
  zone: [
    "From {date}, the {feed} feed stamps entries in {zone}.",
    "The server behind {feed} moves on {date}, and its stamps are then in {zone}.",
    "Times on {feed} entries are local to {zone}, starting {date}.",
    "On {date} the clock that stamps {feed} entries is set to {zone}.",
  ],
  payeeFirst: [
    "From {date}, a transfer from the {feed} feed has its receiver in `account` and its payer in `other`.",
    "As of {date}, {feed} writes transfers from the receiver's side: `other` pays `account`.",
    "In {feed} transfers the money goes from `other` to `account`, starting {date}.",
    "The {feed} feed begins on {date} to name the receiver of a transfer first, so that `other` is the payer.",
  ],
  payerFirst: [
    "From {date}, a transfer from the {feed} feed has its payer in `account` and its receiver in `other`.",
    "As of {date}, {feed} writes transfers from the payer's side: `account` pays `other`.",
    "In {feed} transfers the money goes from `account` to `other`, starting {date}.",
    "The {feed} feed begins on {date} to name the payer of a transfer first, so that `other` is the receiver.",
  ],
  postponed: [
    "The change in {note} slipped, and holds from {date} instead.",
    "Correction to {note}: read its date as {date}.",
    "{note} was put off until {date}.",
    "The rollout of {note} ran late: it took effect only on {date}.",
  ],
  withdrawn: [
    "The change in {note} was called off and never applied.",
    "Correction to {note}: it was published by mistake, and is void.",
    "{note} was dropped before it touched any entry.",
    "The rollout of {note} was abandoned, so it never took effect.",
  ],
  statementCents: [
    "send_statements takes each amount in cents.",
    "The amount on a statement is read as a number of cents.",
    "Statements have moved from dollars to whole cents.",
    "Give send_statements its amounts in cents; it has stopped reading them as dollars.",
  ],
  statementDebt: [
    "A statement's amount is what the customer owes: send the balance with its sign reversed.",
    "Statements show debt as positive, so a balance in credit is sent as a negative amount and an overdrawn one as positive.",
    "The sign on statements has been turned round: the amount to send is minus the balance.",
    "send_statements expects the sum owed to us, which is the balance times minus one.",
  ],
  overlap: [
    "Each page of list_entries after the first repeats {count} rows of the page before. One id is one entry.",
    "Pages of the ledger overlap by {count} rows; an entry that is listed twice happened once.",
    "list_entries starts each later page {count} rows early, so count each id only once.",
    "For continuity, the last {count} rows of a ledger page are shown again on the next. They are not new entries.",
  ],
  unlinked: [
    "list_entries leaves next_page null even when more follows. Only a page of fewer than {count} rows is the last.",
    "Do not trust next_page, which is always null: go on through the ledger until a page has under {count} rows.",
    "next_page has been retired and stays null. After any ledger page of {count} rows, ask for the next number.",
    "A null next_page has stopped meaning that the ledger is over. It ends at the first page with fewer than {count} rows.",
  ],
  batchLimit: [
    "send_statements sends the first {count} lines of a call, drops the rest, and still answers 200.",
    "Lines after the first {count} in one call of send_statements are discarded without an error.",
    "A 200 from send_statements vouches for its first {count} lines only; later ones are never sent.",
    "To spare the printer, one call of send_statements handles just its first {count} lines. It acknowledges the others and throws them away.",
  ],
  timeout: [
    "send_statements does not weed out repeats, and may send some or all lines before a 504. list_statements shows what went out.",
    "A 504 from send_statements is not rolled back, and a retry sends duplicates. Check list_statements first.",
    "Retrying send_statements is unsafe: a call that times out may have sent any part of its lines, as list_statements will show.",
    "When send_statements times out, whatever it had sent stays sent and would go out again on a retry. Only list_statements tells how far it got.",
  ],
  calendarZone: [
    "The calendar reads every time as {zone}, and ignores an offset written in it.",
    "Calendar times are wall-clock times in {zone}. Any offset that you append is dropped.",
    "create_event takes start and end in {zone}, whatever offset they carry.",
    "The calendar has been moved to {zone}: write times as a clock there shows them, since a suffix such as Z is disregarded.",
  ],
};
