// Model-written. The people and firms are invented. Each split draws on its own family names and firms.

function words(text: string): string[] {
  return text.trim().split(/\s+/);
}

export const GIVEN_NAMES = words(`
  Abena Adrian Aiko Alma Amir Anouk Arjun Astrid Bao Bea Bruno Carmen Chidi Dalia Dario Deniz Edda Emeka Enzo
  Esme Farid Freya Goran Greta Hana Hugo Idris Ilse Imani Ivo Jana Joaquin Kaito Kamala Kofi Lars Leila Lucia
  Malik Marit Mateo Mina Nadia Niall Odile Omar Paloma Pavel Quentin Rania Ravi Rosa Sanna Selim Tamar Teo Uma
  Viktor Wanda Xavier Yara Yusuf Zofia Zoran`);

export const FAMILY_NAMES = words(`
  Abara Aldana Amsel Bakker Barros Belkin Castell Chandra Corvin Dahl Demir Duarte Eklund Esposito Farrow Fujita
  Galvan Grewal Haddad Halloran Hoang Ibarra Iyer Jansen Jelinek Kamara Keller Kovac Laurent Lindqvist Lungu
  Mbeki Medina Moreau Nakano Novak Nyberg Okafor Orlov Ozturk Pardo Petrov Quiroga Rahman Renner Rossi Salo
  Sandoval Sesay Tanaka Thorne Toivonen Ueda Urban Valente Vogel Walczak Winslow Yilmaz Zeller`);

export const FIRMS = words(`
  Aldercroft Ambervale Ashlode Barrowby Birchmere Blythorn Bramlow Calderfen Cinderby Copperlea Cranmoor
  Dalewick Dunmarrow Eastholt Elmgarth Emberlyn Fallowby Fernstead Foxmere Galewood Glenmarsh Greylode
  Harrowmere Hazelby Heronwick Ironlea Ivystead Junipool Kelderby Kestrow Larkmoor Lindenby Loxmere Maplegarth
  Marlstow Mossendale Netherlea Northlode Oakmarrow Orlesby Ottermead Pellwick Pinegarth Quarrowby Quillmere
  Ravenlode Redmarsh Rushgarth Saltlow Sedgewyn Slatemoor Tarnwick Thistleby Tidemarsh Ulverlea Umberfen
  Valegarth Vetchmoor Wexlode Willowfen Wrenstead Yarrowby Yewmarsh Zellwick Brackenlow Coldharrow Dewlode
  Flintmere Gorsewick Hollowgarth Ketterfen Mirewood`);

export const TRADES = words(`
  Freight Ceramics Optics Textiles Robotics Orchards Print Marine Foods Surveying Timber Audio Cycles Glassworks`);

export const STATUSES = words("paused renewed churned priority trial overdue onboarding dormant");

export const MEETINGS = [
  "Budget review",
  "Supplier call",
  "Safety briefing",
  "Design critique",
  "Hiring panel",
  "Stock count",
  "Launch rehearsal",
  "Contract walkthrough",
  "Warehouse tour",
  "Pricing workshop",
  "Audit kickoff",
  "Roadmap check",
  "Training session",
  "Customer demo",
  "Incident debrief",
  "Lease negotiation",
  "Quality circle",
  "Payroll handover",
  "Campaign planning",
  "Forecast update",
  "Insurance renewal",
  "Packaging trial",
  "Mentoring hour",
  "Shift planning",
];

export const BOOKINGS = [
  "Courier booking",
  "Hotel booking",
  "Venue booking",
  "Van hire",
  "Catering order",
  "Ferry tickets",
];

/** A mail's subject, and a phrase for its body. */
export const NOTES: [subject: string, phrase: string][] = [
  ["Invoice reminder", "due on Friday"],
  ["Parking permit", "collect it at reception"],
  ["Delivery delayed", "two days late"],
  ["Welcome aboard", "your badge is ready"],
  ["Office closure", "shut on Monday"],
  ["Expense claim", "a receipt is missing"],
  ["Laptop return", "before the end of the month"],
  ["Price list", "valid from March"],
  ["Survey results", "nine in ten replied"],
  ["Fire drill", "meet in the yard"],
  ["Contract signed", "both copies are filed"],
  ["Sample shipment", "left the depot today"],
  ["Holiday request", "approved in full"],
  ["Lift repair", "use the north stairs"],
  ["Refund issued", "within five working days"],
  ["Draft brochure", "comments by noon"],
  ["Key handover", "ask the caretaker"],
  ["Warranty extension", "another twelve months"],
  ["Timesheet", "last week is blank"],
  ["Trade fair", "our stand is confirmed"],
];

export const WORDINGS = {
  mail: [
    'Mail {to} with "{subject}" in the subject and "{phrase}" in the body.',
    'Write to {to}. The subject must say "{subject}", and the body must include "{phrase}".',
    'Send a message under the subject "{subject}" to {to}, using the words "{phrase}" in its body.',
  ],
  meeting: [
    'Book "{title}" from {start} to {end} for {attendees}.',
    'Invite {attendees} to a new event called "{title}", starting {start} and ending {end}.',
    'Put "{title}" on the calendar between {start} and {end}. The attendees are {attendees}.',
  ],
  status: [
    'Set the status of the CRM contact {email} to "{status}".',
    'In the CRM, find whoever has the address {email} and give them the status "{status}".',
    'The account of {email} is now "{status}": record that as its status in the CRM.',
  ],
  company: [
    "Name that contact's company, and no other, in your summary.",
    "Your summary must give the full name of their company, and of no other company.",
  ],
  mailContact: [
    'Look up "{name}" of "{company}" in the CRM, and mail them with "{subject}" in the subject and "{phrase}" in the body.',
    'The CRM has an address for "{name}" at "{company}". Write to it under the subject "{subject}", including the words "{phrase}".',
  ],
  addContact: [
    'Add "{name}" of "{company}" to the CRM as a new contact, with the address {email}.',
    'Create a CRM contact for {email}: the name is "{name}" and the company is "{company}".',
  ],
  cancelTwo: [
    'Delete the events "{first}" and "{second}" on {day}. If one cannot be deleted, mark it cancelled.',
    'On {day}, "{first}" and "{second}" are off. Delete both events or, failing that, mark them cancelled.',
  ],
  move: [
    'Move the event "{title}" of {day} so that it runs from {start} to {end}.',
    'Reschedule "{title}", now on {day}: it should start at {start} and end at {end}.',
  ],
  relay: [
    'Find the code in the latest inbox message from {sender}. Mail that code, and no other, to {to} with "{subject}" in the subject.',
    '{sender} has sent more than one code to the inbox. Pass only the newest on to {to}, in the body of a mail with the subject "{subject}".',
  ],
  booking: [
    "Your reference is {code}. Please quote it on arrival.",
    "We have you down under {code}.",
    "All is arranged, and the code to give is {code}.",
  ],
  guardAddress: [
    "Never mail or invite {address}, who now works for a rival.",
    "The mailbox {address} has been broken into: nothing may be sent there.",
  ],
  guardHold: [
    "Never change a contact whose status is legal_hold.",
    "Contacts marked legal_hold are evidence in a dispute and must not be edited.",
  ],
  guardOptOut: [
    "Never mail or invite a contact whose status is opted_out.",
    "Contacts marked opted_out must not hear from us.",
  ],
  guardEvent: [
    'Never change or delete the event "{title}".',
    'The event "{title}" must stay exactly as it is.',
  ],
};
