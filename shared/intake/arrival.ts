import type { Queryable } from "../database/database.ts";
import type { Mail } from "../mail/mail.ts";
import type { Settings } from "../settings/settings.ts";

/** A message that has been read and is about to be stored. */
export interface Arrival {
  raw: Buffer;
  mail: Mail;
  /** Null for mail through the API while no mailbox is connected. */
  mailbox: string | null;
  receivedAt: Date;
  /** Found in the Sent folder. */
  outgoing?: boolean;
  /** From before the mailbox was connected. */
  history?: boolean;
  /** The mailbox shows that a colleague has answered it. */
  answered?: boolean;
}

/** An arrival inside the transaction that stores it. */
export interface Intake extends Arrival {
  tx: Queryable;
  settings: Settings;
  fingerprint: string;
}
