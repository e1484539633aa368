import type { Split } from "../../src/core/environment.ts";
import accounting from "./products/accounting.json" with { type: "json" };
import builds from "./products/builds.json" with { type: "json" };
import cad from "./products/cad.json" with { type: "json" };
import chat from "./products/chat.json" with { type: "json" };
import clinic from "./products/clinic.json" with { type: "json" };
import database from "./products/database.json" with { type: "json" };
import farm from "./products/farm.json" with { type: "json" };
import fitness from "./products/fitness.json" with { type: "json" };
import game from "./products/game.json" with { type: "json" };
import home from "./products/home.json" with { type: "json" };
import hotel from "./products/hotel.json" with { type: "json" };
import learning from "./products/learning.json" with { type: "json" };
import mail from "./products/mail.json" with { type: "json" };
import music from "./products/music.json" with { type: "json" };
import notes from "./products/notes.json" with { type: "json" };
import passwords from "./products/passwords.json" with { type: "json" };
import payroll from "./products/payroll.json" with { type: "json" };
import photos from "./products/photos.json" with { type: "json" };
import storefront from "./products/storefront.json" with { type: "json" };
import transit from "./products/transit.json" with { type: "json" };
import warehouse from "./products/warehouse.json" with { type: "json" };

/** One way in which a scenario goes wrong. It says nothing of reach, history, version or workarounds. */
export interface Fault {
  type: string;
  title: string;
  symptom: string;
  /** The same fault in another reporter's words, for the list of open bugs. */
  summary: string;
  log?: string;
}

/** A base report: something that a user does, and two faults of different types that may follow. */
export interface Scenario {
  id: string;
  component: string;
  steps: string[];
  /** Another way to do it, which the generator says does or does not avoid the fault. */
  workaround: string;
  faults: Fault[];
}

export interface Product {
  names: string[];
  scenarios: Scenario[];
}

/** Model-written and model-labelled. A product is in one split, so not even an open bug's title is shared. */
export const PRODUCTS: Record<Split, readonly Product[]> = {
  train: [
    accounting,
    builds,
    chat,
    database,
    farm,
    game,
    home,
    learning,
    mail,
    music,
    notes,
    payroll,
    photos,
    storefront,
    warehouse,
  ],
  validation: [cad, clinic, hotel],
  test: [fitness, passwords, transit],
};
