import type { Queryable } from "../database/database.ts";
import { findTicketIds, THEIR_AUTOMATIC_MAIL, THEIR_PAST_MAIL } from "./find-customer.ts";

const OF_A_TICKET = {
  messages: `SELECT messages.*, raw FROM messages LEFT JOIN raw_messages ON message_id = id
             WHERE ticket_id = $1 ORDER BY id`,
  replies: "SELECT * FROM replies WHERE ticket_id = $1 ORDER BY id",
  replyAttachments: `SELECT * FROM reply_attachments
                     WHERE reply_id IN (SELECT id FROM replies WHERE ticket_id = $1) ORDER BY id`,
  decisions: "SELECT * FROM decisions WHERE ticket_id = $1 ORDER BY id",
  actions: "SELECT * FROM actions WHERE ticket_id = $1 ORDER BY id",
  trace: "SELECT * FROM events WHERE ticket_id = $1 ORDER BY id",
  audits:
    "SELECT * FROM audits WHERE message_id IN (SELECT id FROM messages WHERE ticket_id = $1) ORDER BY id",
  notices: "SELECT * FROM notices WHERE ticket_id = $1 ORDER BY id",
  figures: "SELECT * FROM ticket_facts WHERE ticket_id = $1",
};

const OF_AN_ADDRESS = {
  pastMessages: `SELECT * FROM past_messages WHERE ${THEIR_PAST_MAIL} ORDER BY id`,
  labels: "SELECT * FROM labels WHERE lower(customer) = $1 ORDER BY created_at",
  suppressions: "SELECT * FROM suppressed_addresses WHERE lower(address) = $1",
};

/** One JSON document, a ticket at a time. Bytes are in base64, and `raw` is the mail with its attachments. */
export async function* exportCustomer(db: Queryable, address: string): AsyncGenerator<string> {
  const ids = await findTicketIds(db, address);
  const examples = await db.query(
    "SELECT * FROM examples WHERE lower(customer) = $1 OR ticket_id = ANY ($2) ORDER BY id",
    [address, ids],
  );
  const strays = await db.query(
    `SELECT messages.*, raw FROM messages LEFT JOIN raw_messages ON message_id = id
     WHERE ${THEIR_AUTOMATIC_MAIL} AND ticket_id <> ALL ($2) ORDER BY id`,
    [address, ids],
  );
  const rest = await gather(db, OF_AN_ADDRESS, address);
  const opening = JSON.stringify({
    customer: address,
    exportedAt: new Date(),
    examples,
    otherMessages: strays.map(inBase64),
    ...rest,
  });
  yield `${opening.slice(0, -1)},"tickets":[`;
  let separator = "\n";
  for (const id of ids) {
    const [ticket] = await db.query("SELECT * FROM tickets WHERE id = $1", [id]);
    if (!ticket) continue;
    yield separator + JSON.stringify({ ...ticket, ...(await gather(db, OF_A_TICKET, id)) }, null, 2);
    separator = ",\n";
  }
  yield "\n]}\n";
}

async function gather(db: Queryable, queries: Record<string, string>, key: string | number): Promise<object> {
  const parts: Record<string, object[]> = {};
  for (const [name, sql] of Object.entries(queries)) parts[name] = (await db.query(sql, [key])).map(inBase64);
  return parts;
}

function inBase64(row: object): object {
  return Object.fromEntries(
    Object.entries(row).map(([key, value]) => [
      key,
      Buffer.isBuffer(value) ? value.toString("base64") : value,
    ]),
  );
}
