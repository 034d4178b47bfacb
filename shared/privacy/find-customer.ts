import { only, type Queryable } from "../database/database.ts";
import { TriagedeskError } from "../errors.ts";
import { isUsableAddress } from "../mail/addresses.ts";
import type { Counts, Holdings } from "./describe-holdings.ts";

const MAX_MENTIONS = 100;
/** Of each raw message. Its headers and text come before its attachments. */
const SEARCHED_BYTES = 64 * 1024;

/** Conditions for a customer's rows outside their tickets, with the address as $1. */
export const THEIR_PAST_MAIL = "(lower(customer) = $1 OR lower(details->>'from') = $1)";
/** Such as an absence notice, which joins the ticket that it cites, whoever's that is. */
export const THEIR_AUTOMATIC_MAIL = "(author = 'machine' AND lower(sender) = $1)";
/** With their tickets as $2. One example stands for everyone who wrote the same words. */
export const THEIR_EXAMPLES = `(lower(customer) = $1 OR ticket_id = ANY ($2) OR md5(text) IN (
  SELECT md5(text) FROM decisions WHERE ticket_id = ANY ($2)
  UNION ALL SELECT md5(read_text) FROM past_messages WHERE ${THEIR_PAST_MAIL}))`;

/** Letter case does not count. A plus tag does, as `a+b@` and `a@` may be two people. */
export function parseCustomer(typed: string): string {
  const address = typed.trim().toLowerCase();
  if (isUsableAddress(address)) return address;
  throw new TriagedeskError("bad_address", "Give the customer's address alone, such as ana@example.com.");
}

/**
 * A regular expression for the whole address, so that ana@ is not found in diana@. It also searches JSON, where
 * the letter of an escape such as `\n` is no part of the address that follows.
 */
export function mentionOf(address: string): string {
  return `(?:(?<![\\\\a-z0-9._+-])|(?<=\\\\[nrt]))${address.replace(/[^\p{L}\p{M}\p{N}]/gu, "\\$&")}(?![a-z0-9-]|\\.[a-z0-9])`;
}

/** Those that they wrote in or were answered in, under a since corrected address too, and stray bounces. */
export async function findTicketIds(db: Queryable, address: string): Promise<number[]> {
  const rows = await db.query<{ id: number }>(
    `WITH theirs AS (
       SELECT id FROM tickets WHERE lower(customer) = $1
       UNION SELECT ticket_id FROM messages WHERE author = 'customer' AND lower(sender) = $1
       UNION SELECT ticket_id FROM replies WHERE lower(recipient) = $1
       UNION SELECT ticket_id FROM messages report WHERE kind IN ('bounce', 'feedback')
         AND NOT EXISTS (SELECT FROM messages WHERE ticket_id = report.ticket_id AND author <> 'machine')
         AND (SELECT encode(raw, 'escape') ~* $2 FROM raw_messages WHERE message_id = report.id))
     SELECT id FROM theirs UNION SELECT id FROM tickets WHERE merged_into IN (SELECT id FROM theirs) ORDER BY id`,
    [address, mentionOf(address)],
  );
  return rows.map(({ id }) => id);
}

export async function findHoldings(db: Queryable, address: string): Promise<Holdings> {
  const ids = await findTicketIds(db, address);
  return { ...(await countHoldings(db, address, ids)), mentionedIn: await findMentions(db, address, ids) };
}

export async function countHoldings(db: Queryable, address: string, ticketIds: number[]): Promise<Counts> {
  return only(
    await db.query<Counts>(
      `SELECT cardinality($2::integer[]) AS tickets,
         (SELECT count(*) FROM messages WHERE ticket_id = ANY ($2) OR ${THEIR_AUTOMATIC_MAIL}) AS messages,
         (SELECT count(*) FROM examples WHERE ${THEIR_EXAMPLES}) AS examples,
         (SELECT count(*) FROM past_messages WHERE ${THEIR_PAST_MAIL}) AS past_messages`,
      [address, ticketIds],
    ),
  );
}

/** Other people's tickets with the address in their mail. Only the raw mail has Cc and quoted text. */
export async function findMentions(db: Queryable, address: string, ticketIds: number[]): Promise<number[]> {
  // The plain search comes first, as it is thirty times as fast as the expression.
  const rows = await db.query<{ ticketId: number }>(
    `SELECT DISTINCT ticket_id FROM messages LEFT JOIN raw_messages ON message_id = id,
       lower(encode(substring(raw FOR $4), 'escape') COLLATE "C") AS source
     WHERE ticket_id <> ALL ($2) AND ${THEIR_AUTOMATIC_MAIL} IS NOT TRUE
       AND (text ~* $3 OR subject ~* $3 OR CASE WHEN strpos(source, $1) > 0 THEN source ~ $3 END)
     ORDER BY 1 LIMIT $5`,
    [address, ticketIds, mentionOf(address), SEARCHED_BYTES, MAX_MENTIONS],
  );
  return rows.map(({ ticketId }) => ticketId);
}
