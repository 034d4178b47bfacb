import type { Classification } from "../../../shared/pipeline/decision.ts";
import type { Inquiry } from "../../../shared/pipeline/inquiry.ts";
import { loadInquiry } from "../../../shared/pipeline/load-inquiry.ts";
import { findCategory } from "../../../shared/settings/settings.ts";
import { cancelPending } from "../../../shared/tickets/cancel-pending.ts";
import { loadDecision, startDecision } from "../../../shared/tickets/decisions.ts";
import type { Ticket } from "../../../shared/tickets/ticket.ts";
import { checkAmong } from "../settings/check-names.ts";
import { judgeCategory } from "./judge-category.ts";
import { refuseUnsettled, refuseWhileProcessing, type Command } from "./run-command.ts";

/** Starts a new pass at the router. Its draft comes back to a person. */
export async function recategorise(command: Command, { category }: { category: string }): Promise<Ticket> {
  const { tx, ticket, settings, version } = command;
  const known = settings.categories.map(({ id }) => id);
  checkAmong("category", [category], known);
  // Either would lose something: a message not yet read, or a reply that was approved.
  if (ticket.stage === "classify" || ticket.stage === "send") refuseWhileProcessing(ticket);
  await refuseUnsettled(tx, ticket);
  await cancelPending(tx, ticket.id);

  const inquiry = await loadInquiry(tx, ticket);
  const earlier = await loadDecision(tx, ticket.decisionId);
  const read = earlier && earlier.messageId >= inquiry.messageId ? earlier : null;
  // Text that could not be read in full would teach the wrong thing.
  if (read || inquiry.problems.length === 0) await judgeCategory(command, read ?? inquiry, category);
  await command.record("recategorised", { from: ticket.category, to: category });

  const classification: Classification = {
    ...(read?.classification ?? (await unread(inquiry))),
    category,
    confidence: 1,
    runnersUp: [],
    source: "agent",
    modelVersion: "agent",
    concerns: [],
  };
  const { messageId, text } = read ?? inquiry;
  const team = findCategory(settings, category)?.team ?? ticket.team;
  return startDecision(
    tx,
    ticket,
    { messageId, text, settingsVersion: version, classification },
    { handedOver: true, team },
  );
}

/** For a message that never reached the classifier. */
async function unread(
  inquiry: Inquiry,
): Promise<Pick<Classification, "language" | "urgency" | "summary" | "signals">> {
  const { detectLanguage } = await import("../../../shared/text/detect-language.ts");
  return {
    language: detectLanguage(inquiry.text || inquiry.subject),
    urgency: "normal",
    summary: inquiry.subject,
    signals: {
      wantsHuman: false,
      legalThreat: false,
      chargeback: false,
      angry: false,
      severalRequests: false,
      instructsModel: false,
      retraction: false,
      plainRefundRequest: false,
      plainCancelRequest: false,
    },
  };
}
