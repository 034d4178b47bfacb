import { only } from "../database/database.ts";
import type { Ticket } from "../tickets/ticket.ts";
import type { Intake } from "./arrival.ts";
import { headerFingerprintOf } from "./fingerprint.ts";

const MAX_CITED_IDS = 200;
const RECENT_DAYS = 14;
const RECENT_TICKETS = 10;

export interface CitedTicket extends Pick<Ticket, "id" | "customer"> {
  headerId: string;
  /** The id is that of a reply of ours. */
  ours: boolean;
}

export interface RecentTicket extends Pick<Ticket, "id" | "subject" | "state" | "handedOver"> {
  /** The start of the customer's latest message. */
  text: string | null;
}

export interface Known {
  refused: boolean;
  /** The ticket that already holds this very message. */
  duplicateOf: number | null;
  /** Tickets that hold the message's own id or one that it cites, nearest parent first. */
  cited: CitedTicket[];
  /** The correspondent's tickets, newest first. */
  recent: RecentTicket[];
}

/** All that the record knows about an arrival, in one round trip. */
export async function lookUp({ tx, mail, fingerprint, outgoing }: Intake): Promise<Known> {
  const ids = [mail.messageId ?? [], mail.report?.messageIds ?? [], mail.references.toReversed()].flat();
  // The first reference is the customer's own message, which no relay has renamed.
  const sought = [...ids.slice(0, MAX_CITED_IDS), ...mail.references.slice(0, 1)];
  const correspondents = outgoing ? mail.recipients : [mail.report?.recipient ?? mail.customer ?? []].flat();
  const known = only(
    await tx.query<Known>(
      `SELECT
         EXISTS (SELECT FROM refused_mail WHERE fingerprint IN ($1, $2)) AS refused,
         (SELECT ticket_id FROM messages WHERE fingerprint = $1) AS duplicate_of,
         (SELECT coalesce(json_agg(cited ORDER BY ours DESC, id DESC), '[]') FROM (
            SELECT tickets.id, customer, "headerId", ours FROM (
              SELECT ticket_id, header_id AS "headerId", false AS ours FROM messages WHERE header_id = ANY ($3)
              UNION SELECT ticket_id, header_id, true FROM replies WHERE header_id = ANY ($3)
              UNION SELECT ticket_id, relay_id, true FROM replies WHERE relay_id = ANY ($3)) found
            JOIN tickets ON tickets.id = (SELECT coalesce(merged_into, id) FROM tickets WHERE id = ticket_id)
          ) cited) AS cited,
         (SELECT coalesce(json_agg(recent ORDER BY id DESC), '[]') FROM (
            SELECT id, subject, state, handed_over AS "handedOver",
              (SELECT left(text, 2000) FROM messages WHERE ticket_id = tickets.id AND author = 'customer'
               ORDER BY id DESC LIMIT 1) AS text
            FROM tickets WHERE customer = ANY ($4) AND state <> 'ignored' AND merged_into IS NULL
              AND updated_at > now() - interval '${RECENT_DAYS} days'
            ORDER BY id DESC LIMIT ${RECENT_TICKETS}) recent) AS recent`,
      [fingerprint, headerFingerprintOf(mail), sought, correspondents],
    ),
  );
  const rank = ({ headerId }: CitedTicket): number => sought.indexOf(headerId);
  return { ...known, cited: known.cited.toSorted((one, other) => rank(one) - rank(other)) };
}
