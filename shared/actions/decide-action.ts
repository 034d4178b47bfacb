import { json, type Queryable } from "../database/database.ts";
import { TriagedeskError } from "../errors.ts";
import { addEvents } from "../pipeline/trace.ts";
import { formatMoney } from "../shop/money.ts";
import { refundable, sameAddress, type Order } from "../shop/order.ts";
import { cancelPending } from "../tickets/cancel-pending.ts";
import type { Ticket } from "../tickets/ticket.ts";
import {
  BEGUN,
  describeEarlierRefund,
  findRefund,
  insertProposal,
  refundPreview,
  refundProposal,
  type ActionRecord,
} from "./action-record.ts";
import { routeAgain } from "./route-again.ts";

export type ActionDecision = { actionId: number; by: string } & (
  | { verdict: "approve"; /** Minor units, for a partial refund. */ amount?: number; sendReply?: boolean }
  | { verdict: "decline" }
  /** What a person found out about an action whose outcome is unknown. */
  | { verdict: "happened" | "did_not_happen" }
);

export interface Decided {
  /** Pass it to `enqueueTickets` after the commit. */
  ticket: Ticket;
  actionId: number;
  /** False for a repeated click. */
  changed: boolean;
}

const STATUS_AFTER = {
  approve: "approved",
  decline: "declined",
  happened: "succeeded",
  did_not_happen: "failed",
} as const;

/** Records an agent's decision on a locked ticket. The router carries it out. */
export async function decideAction(
  tx: Queryable,
  ticket: Ticket,
  decision: ActionDecision,
): Promise<Decided> {
  const { actionId, by, verdict } = decision;
  const [action] = await tx.query<ActionRecord>(
    "SELECT * FROM actions WHERE id = $1 AND ticket_id = $2 FOR UPDATE",
    [actionId, ticket.id],
  );
  if (!action) throw new TriagedeskError("not_found", "This ticket has no such action.");
  const approval = decision.verdict === "approve" ? decision : null;
  const amount = approval?.amount ?? action.amount;
  const status = STATUS_AFTER[verdict];
  const settles = verdict === "happened" || verdict === "did_not_happen";

  if (action.status !== (settles ? "unknown" : "proposed")) {
    const approved = action.status === "approved" || action.startedAt !== null;
    if (approval ? approved && amount === action.amount : action.status === status) {
      return { ticket, actionId, changed: false };
    }
    const why = action.status === "cancelled" ? "was withdrawn" : `is ${action.status}`;
    throw new TriagedeskError("stale", `This action ${why}. Look at the ticket again.`);
  }
  refuseIfBusy(ticket);
  const preview = approval ? await checkApproval(tx, action, amount) : action.preview;
  await tx.query(
    `UPDATE actions SET status = $2, amount = $3, preview = $4, send_reply = $5, decided_by = $6, result = $7,
       check_at = NULL, updated_at = now() WHERE id = $1`,
    [
      actionId,
      status,
      amount,
      preview,
      approval?.sendReply ?? false,
      // An automatic refund that a person confirms still counts toward the daily limit.
      settles ? action.decidedBy : by,
      settles ? json({ confirmedBy: by }) : null,
    ],
  );
  await addEvents(tx, ticket.id, [{ type: `action_${status}`, actor: by, data: { actionId, preview } }]);
  return { ticket: (await routeAgain(tx, ticket, actionId)) ?? ticket, actionId, changed: true };
}

/** Proposes a refund on a locked ticket, in place of any other proposal. Look `order` up before the transaction. */
export async function proposeRefund(
  tx: Queryable,
  ticket: Ticket,
  { order, by }: { order: Order | null; by: string },
): Promise<Decided> {
  if (!order || !sameAddress(order.email, ticket.customer)) {
    throw new TriagedeskError("not_found", "This customer has no such order.");
  }
  const open = await tx.query<ActionRecord>(
    "SELECT * FROM actions WHERE ticket_id = $1 AND status IN ('proposed', 'approved')",
    [ticket.id],
  );
  const same = open.find(({ orderNumber }) => orderNumber === order.number);
  if (same) return { ticket, actionId: same.id, changed: false };
  if (ticket.state === "processing") throw busy();
  if (ticket.decisionId === null)
    throw new TriagedeskError("stale", "Choose a category for this ticket first.");
  await refuseSecondRefund(tx, order.number);
  if (refundable(order) === 0) {
    throw new TriagedeskError("already_refunded", `Nothing is left to refund on order ${order.number}.`);
  }
  await cancelPending(tx, ticket.id);
  const { id: actionId, preview } = await insertProposal(tx, ticket, refundProposal(order));
  await addEvents(tx, ticket.id, [{ type: "action_proposed", actor: by, data: { actionId, preview } }]);
  return { ticket: (await routeAgain(tx, ticket, actionId)) ?? ticket, actionId, changed: true };
}

/** Gives the preview of what will now be done. */
async function checkApproval(tx: Queryable, action: ActionRecord, amount: number | null): Promise<string> {
  const { orderNumber: number, currency, amount: most } = action;
  if (number === null || currency === null || most === null) {
    if (amount !== null) throw new TriagedeskError("bad_amount", "Only a refund has an amount.");
    return action.preview;
  }
  if (amount === null || !Number.isInteger(amount) || amount < 1 || amount > most) {
    const range = `${formatMoney(1, currency)} to ${formatMoney(most, currency)}`;
    throw new TriagedeskError("bad_amount", `The amount must be from ${range}, in whole minor units.`);
  }
  await refuseSecondRefund(tx, number);
  return refundPreview(amount, { number, currency, total: Number(action.arguments.total ?? most) });
}

async function refuseSecondRefund(tx: Queryable, orderNumber: string): Promise<void> {
  const earlier = await findRefund(tx, orderNumber, BEGUN);
  if (earlier) throw new TriagedeskError("already_refunded", describeEarlierRefund(earlier));
}

/** Going back to the router would skip a new message, or strand a reply. */
function refuseIfBusy({ stage }: Ticket): void {
  if (stage === "classify" || stage === "send") throw busy();
}

function busy(): TriagedeskError {
  return new TriagedeskError("stale", "Triagedesk is working on this ticket. Try again in a moment.");
}
