import { clinicApi } from "./api/clinic-api.ts";
import { notesApi } from "./api/notes-api.ts";
import { opsApi } from "./api/ops-api.ts";
import { shopApi } from "./api/shop-api.ts";
import { tokenApi } from "./api/token-api.ts";
import { chatHub } from "./async/chat-hub.ts";
import { jobRunner } from "./async/job-runner.ts";
import { linkChecker } from "./async/link-checker.ts";
import { priceFeed } from "./async/price-feed.ts";
import { wallet } from "./async/wallet.ts";
import { accounts } from "./backend/accounts.ts";
import { backups } from "./backend/backups.ts";
import { documents } from "./backend/documents.ts";
import { newsletter } from "./backend/newsletter.ts";
import { webhooks } from "./backend/webhooks.ts";
import { expiringCache } from "./library/expiring-cache.ts";
import { gradebook } from "./library/gradebook.ts";
import { loanSchedule } from "./library/loan-schedule.ts";
import { roomBooking } from "./library/room-booking.ts";
import { stockroom } from "./library/stockroom.ts";
import type { Module } from "./module.ts";
import { buildHooks } from "./node/build-hooks.ts";
import { forum } from "./node/forum.ts";
import { invoicePortal } from "./node/invoice-portal.ts";
import { linkShortener } from "./node/link-shortener.ts";
import { mediaServer } from "./node/media-server.ts";
import { sessions } from "./node/sessions.ts";
import { ticketDesk } from "./node/ticket-desk.ts";
import { accessLogs } from "./pipeline/access-logs.ts";
import { contactMerge } from "./pipeline/contact-merge.ts";
import { parcelManifests } from "./pipeline/parcel-manifests.ts";
import { salesImport } from "./pipeline/sales-import.ts";
import { sensorRollup } from "./pipeline/sensor-rollup.ts";

/** Seeds draw by place in this list, so any change to it changes the generated items. */
export const MODULES: readonly Module[] = [
  clinicApi,
  notesApi,
  opsApi,
  shopApi,
  tokenApi,
  chatHub,
  jobRunner,
  linkChecker,
  priceFeed,
  wallet,
  accounts,
  backups,
  documents,
  newsletter,
  webhooks,
  expiringCache,
  gradebook,
  loanSchedule,
  roomBooking,
  stockroom,
  buildHooks,
  forum,
  invoicePortal,
  linkShortener,
  mediaServer,
  sessions,
  ticketDesk,
  accessLogs,
  contactMerge,
  parcelManifests,
  salesImport,
  sensorRollup,
];
