import type { Queryable } from "../../shared/database/database.ts";
import { acceptMessages } from "../../shared/intake/accept-messages.ts";
import { recordSent } from "../../shared/intake/record-sent.ts";
import { isGenerated } from "../../shared/mail/detect-report.ts";
import { MailHeaders } from "../../shared/mail/mail-headers.ts";
import { OWN_MAIL_HEADER } from "../../shared/mail/mail.ts";
import type { Reply } from "../../shared/tickets/ticket.ts";
import type { Listing } from "./cursor.ts";
import type { Folder } from "./folder.ts";
import { readInBatches } from "./read-in-batches.ts";
import { isOldOnRescan } from "./read-inbox.ts";

const MARKER = OWN_MAIL_HEADER.toLowerCase();
const SURVEYED_HEADERS = [MARKER, "message-id", "in-reply-to", "references", "auto-submitted"];
const SURVEY_MESSAGES = 500;

export interface Survey extends Listing {
  /** Ids that colleagues' mail replies to. */
  answeredIds: Set<string>;
  /** UIDs that need no download: automatic mail, and copies of replies known to be sent. */
  settled: Set<number>;
  /** Replies not yet known to have gone out, by the UID of the copy that shows it. */
  proven: Map<number, Reply>;
}

/** Sorts new mail in Sent by a few headers, as most of it is our own. */
export async function surveySent(folder: Folder, listing: Listing): Promise<Survey> {
  const survey: Survey = { ...listing, answeredIds: new Set(), settled: new Set(), proven: new Map() };
  const uids = listing.messages
    .filter((message) => !isOldOnRescan(listing.cursor, message))
    .map(({ uid }) => uid);
  for (let start = 0; start < uids.length; start += SURVEY_MESSAGES) {
    const fetched = await folder.client
      .fetchAll(
        uids.slice(start, start + SURVEY_MESSAGES),
        { uid: true, headers: SURVEYED_HEADERS },
        { uid: true },
      )
      // Then they are all downloaded, where a message that cannot be fetched is dealt with.
      .catch((error: unknown) => (listing.cursor.attempts > 0 ? [] : countFailure(folder, listing, error)));
    const copies = fetched.flatMap(({ uid, headers }) =>
      headers ? [{ uid, headers: parseHeaders(headers) }] : [],
    );
    const replies = await matchReplies(
      folder.runtime.db,
      copies.map(({ headers }) => headers),
    );
    for (const [index, { uid, headers }] of copies.entries()) {
      const reply = replies.get(index);
      if (reply?.status === "sending" || reply?.status === "uncertain") survey.proven.set(uid, reply);
      else if (reply || headers.has(MARKER) || isGenerated(headers)) survey.settled.add(uid);
      else {
        const parents = [...headers.messageIds("in-reply-to"), ...headers.messageIds("references")];
        for (const id of parents) survey.answeredIds.add(id);
      }
    }
  }
  return survey;
}

/** Adds colleagues' answers to their tickets, and settles replies whose delivery was uncertain. */
export function readSent(folder: Folder, survey: Survey): Promise<void> {
  return readInBatches(folder, survey, {
    wanted: (message) => !survey.settled.has(message.uid) && !isOldOnRescan(survey.cursor, message),
    async store(tx, fetched) {
      const { settings } = folder.runtime.settings.current();
      const written = fetched.filter(({ listed, mail }) => !survey.proven.has(listed.uid) && !mail.ownMail);
      const accepted = await acceptMessages(
        tx,
        settings,
        written.map((arrival) => ({ ...arrival, outgoing: true })),
      );
      for (const { listed, raw, mail } of fetched) {
        const reply = survey.proven.get(listed.uid);
        if (!reply) continue;
        await recordSent(tx, settings, reply, {
          raw,
          subject: mail.subject,
          references: mail.references,
          relayId: null,
        });
      }
      return accepted.map(({ ticket }) => ticket);
    },
  });
}

async function countFailure({ runtime }: Folder, { cursor }: Listing, error: unknown): Promise<never> {
  await runtime.db.query("UPDATE folder_cursors SET attempts = attempts + 1 WHERE id = $1", [cursor.id]);
  throw error;
}

function parseHeaders(block: Buffer): MailHeaders {
  const lines = block.toString("latin1").split(/\r?\n(?![ \t])/);
  return new MailHeaders(
    lines.map((line) => ({ key: line.split(":", 1).join().trim().toLowerCase(), line })),
  );
}

/** Our replies among the copies, by index. Each is noted as filed, with the id that a provider gave it. */
async function matchReplies(db: Queryable, copies: MailHeaders[]): Promise<Map<number, Reply>> {
  const ids = copies.map((headers) => headers.messageIds("message-id")[0] ?? null);
  const markers = copies.map((headers, index) => headers.messageIds(MARKER)[0] ?? ids[index]);
  const replies = await db.query<Reply & { position: number }>(
    `UPDATE replies SET filed_at = coalesce(filed_at, now()), relay_id = coalesce(relay_id, nullif(copy.id, header_id))
     FROM unnest($1::text[], $2::text[]) WITH ORDINALITY AS copy (marker, id, position)
     WHERE header_id = copy.marker RETURNING replies.*, position`,
    [markers, ids],
  );
  return new Map(replies.map((reply) => [reply.position - 1, reply]));
}
