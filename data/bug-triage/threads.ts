import type { Split } from "../../src/core/environment.ts";

/** The sentences of a levelled report. Each states one kind of fact, in the report or in a comment. */
export interface Sentences {
  title: string[];
  steps: string[];
  seen: string[];
  unseen: string[];
  code: string[];
  component: string[];
  fails: string[];
  works: string[];
  attached: string[];
  unattached: string[];
  workaround: string[];
  noWorkaround: string[];
  count: string[];
  withdrawal: string[];
}

export interface Wording {
  sentences: Sentences;
  /** For each bug type, symptoms of that type alone. */
  symptoms: Record<string, string[]>;
  developers: string[];
  commenters: string[];
  /** A customer's name is a stem and an ending. */
  stems: string[];
  endings: string[];
}

/** Model-written. No sentence, symptom or name is in two splits. */
export const WORDING: Record<Split, Wording> = {
  train: {
    sentences: {
      title: ["Trouble when we {}", "Something goes wrong when we {}", "Fault when users {}"],
      steps: ["To reproduce: {}.", "What we do: {}.", "The steps are: {}."],
      seen: ["We are seeing {}.", "I can confirm {}.", "Testing shows {}.", "It does cause {}."],
      unseen: ["We have ruled out {}.", "I can exclude {}.", "Ruled out by testing: {}.", "Not seen: {}."],
      code: ["The error code is {}.", "It is logged as {}.", "The code to look for is {}."],
      component: ["This belongs to the {} component.", "The fault is in {}.", "Moving this to {}."],
      fails: ["It fails on {}.", "Reproduced on {}.", "The fault is present in {}."],
      works: ["It works on {}.", "No fault on {}.", "The fault is absent from {}."],
      attached: ["Attached: {}.", "I have uploaded {}.", "You will find {} attached."],
      unattached: ["I have deleted {} from this report.", "Removed from the attachments: {}."],
      workaround: ["Users can avoid it by {}.", "We get round it by {}.", "It helps to try {}."],
      noWorkaround: ["Users cannot avoid it by {}.", "We tried {} without success.", "It is no use {}."],
      count: ["It affects {} customers.", "We count {} affected customers.", "So far {} customers have it."],
      withdrawal: ["Ignore comment {}.", "Comment {} was a mistake.", "Please disregard comment {}."],
    },
    symptoms: {
      crash: ["the app quitting", "a process dying", "sudden restarts"],
      ui: ["overlapping labels", "a misplaced button", "clipped text"],
      performance: ["slow responses", "high CPU use", "long waits"],
      security: ["exposed passwords", "access without permission", "leaked tokens"],
      data_loss: ["erased records", "corrupted saved data", "lost edits"],
      compatibility: ["a Safari-only failure", "a Linux-only failure", "failure on just one phone model"],
    },
    developers: "Amara Bruno Chen Dalia Emil Farah Goran Hana Ivan Jun Kofi Lena Mateo Nadia".split(" "),
    commenters: ["ana", "ben", "cleo", "dev", "ela", "finn"],
    stems: ["ash", "bay", "cor", "dun", "elm", "fen", "gal", "hol", "ivy", "jet"],
    endings: ["ton", "co", "lab", "net", "ford", "ex", "ware", "ly"],
  },
  validation: {
    sentences: {
      title: ["Defect as we {}", "It misbehaves when people {}"],
      steps: ["How to trigger it: {}.", "The sequence: {}."],
      seen: ["Our checks found {}.", "Observed: {}."],
      unseen: ["Our checks eliminated {}.", "Not observed: {}."],
      code: ["Its error number is {}.", "The fault raises {}."],
      component: ["The component at fault is {}.", "Refiled under {}."],
      fails: ["Broken in {}.", "I hit it on {}."],
      works: ["Fine in {}.", "All is well on {}."],
      attached: ["Enclosed: {}.", "The report now has {}."],
      unattached: ["No longer enclosed: {}.", "I took {} off the report."],
      workaround: ["One can escape it by {}.", "The problem stops after {}."],
      noWorkaround: ["One cannot escape it by {}.", "The problem remains after {}."],
      count: ["The tally is {} customers.", "It reaches {} customers."],
      withdrawal: ["Strike comment {}.", "Comment {} should be ignored."],
    },
    symptoms: {
      crash: ["the service exiting", "a fatal abort"],
      ui: ["misaligned icons", "unreadable colours"],
      performance: ["heavy lag", "excessive memory use"],
      security: ["a login bypass", "secrets shown to outsiders"],
      data_loss: ["overwritten files", "entries never stored"],
      compatibility: ["an Edge-only failure", "a macOS-only failure"],
    },
    developers: "Odile Pavel Quinn Rosa Sami Tariq Uma Viktor Wanda Ximena Yusuf Zofia".split(" "),
    commenters: ["gus", "hal", "ida", "joy", "kit", "lou"],
    stems: ["kel", "lor", "mar", "nor", "oak", "pen", "quo", "ren", "sol", "tam"],
    endings: ["by", "tec", "mart", "io", "wick", "on", "soft", "al"],
  },
  test: {
    sentences: {
      title: ["Problem after we {}", "Things break once customers {}"],
      steps: ["It happens when you {}.", "Repro steps: {}."],
      seen: ["We have verified {}.", "The symptoms include {}.", "QA did find {}."],
      unseen: ["We have disproved {}.", "The symptoms exclude {}.", "Checked for and not found: {}."],
      code: ["The failure carries code {}.", "Its code reads {}."],
      component: ["The responsible component is {}.", "I traced it to {}."],
      fails: ["The bug shows up in {}.", "My test fails with {}."],
      works: ["The bug stays away in {}.", "My test passes with {}."],
      attached: ["I am attaching {}.", "Added to the files: {}."],
      unattached: ["I have detached {}.", "Dropped from the files: {}."],
      workaround: ["People do get past it by {}.", "A working stopgap is {}."],
      noWorkaround: ["Nobody gets past it by {}.", "It persists despite {}."],
      count: ["Support lists {} customers with it.", "The number of customers hit is {}."],
      withdrawal: ["Comment {} is withdrawn.", "Scratch comment {}."],
    },
    symptoms: {
      crash: ["the program terminating", "a segfault"],
      ui: ["a broken layout", "wrong captions"],
      performance: ["sluggish loading", "very high latency"],
      security: ["private data open to strangers", "disclosed API keys"],
      data_loss: ["wiped history", "saved work being destroyed"],
      compatibility: ["a Firefox-only failure", "a Windows-only failure"],
    },
    developers: "Aiko Boris Carmen Deepak Esra Felix Greta Hugo Imani Jonas Keiko Luca".split(" "),
    commenters: ["max", "nia", "oli", "pia", "raj", "sue"],
    stems: ["ul", "van", "wes", "yar", "zen", "bri", "cal", "dra", "fal", "gro"],
    endings: ["dale", "ix", "port", "sys", "mont", "ia", "works", "ner"],
  },
};
