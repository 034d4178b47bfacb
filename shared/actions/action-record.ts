import { json, only, type Queryable } from "../database/database.ts";
import type { Action, ActionStatus } from "../pipeline/decision.ts";
import { formatMoney } from "../shop/money.ts";
import { refundable, type Order } from "../shop/order.ts";
import type { Ticket } from "../tickets/ticket.ts";

/** A row of `actions`. The migrations explain the columns. */
export interface ActionRecord extends Action {
  id: number;
  ticketId: number | null;
  decisionId: number | null;
  messageId: number;
  customer: string | null;
  idempotencyKey: string;
  target: string | null;
  checkAt: Date | null;
  startedAt: Date | null;
  createdAt: Date;
}

/** The change has been made, or may have been. */
export const BEGUN: ActionStatus[] = ["running", "unknown", "pending", "succeeded"];

export function proposal(fields: Pick<Action, "tool" | "arguments" | "preview"> & Partial<Action>): Action {
  const unset = { id: null, orderNumber: null, amount: null, currency: null, decidedBy: null, result: null };
  return { ...unset, status: "proposed", sendReply: false, ...fields };
}

/** For all that is left of the order, by the shop's own figures. */
export function refundProposal(order: Order): Action {
  const amount = refundable(order);
  return proposal({
    tool: "refund",
    arguments: { orderId: order.id, total: order.total, refundedBefore: order.refunded },
    preview: refundPreview(amount, order),
    orderNumber: order.number,
    amount,
    currency: order.currency,
  });
}

export function refundPreview(amount: number, order: Pick<Order, "number" | "total" | "currency">): string {
  const whole = amount === order.total ? "" : ` of ${formatMoney(order.total, order.currency)}`;
  return `Refund ${formatMoney(amount, order.currency)}${whole} for order ${order.number}`;
}

export async function insertProposal(tx: Queryable, ticket: Ticket, action: Action): Promise<ActionRecord> {
  const { tool, preview, orderNumber, amount, currency } = action;
  return only(
    await tx.query<ActionRecord>(
      `INSERT INTO actions (ticket_id, decision_id, message_id, customer, status, tool, arguments, preview,
                            order_number, amount, currency)
       SELECT $1, id, message_id, $3, 'proposed', $4, $5, $6, $7, $8, $9 FROM decisions WHERE id = $2 RETURNING *`,
      [
        ticket.id,
        ticket.decisionId,
        ticket.customer,
        tool,
        json(action.arguments),
        preview,
        orderNumber,
        amount,
        currency,
      ],
    ),
  );
}

/** The newest refund of an order, from any ticket, that has one of these statuses. */
export async function findRefund(
  db: Queryable,
  orderNumber: string | null,
  statuses: ActionStatus[],
): Promise<ActionRecord | undefined> {
  const [refund] = await db.query<ActionRecord>(
    "SELECT * FROM actions WHERE tool = 'refund' AND order_number = $1 AND status = ANY ($2) ORDER BY id DESC LIMIT 1",
    [orderNumber, statuses],
  );
  return refund;
}

export function describeEarlierRefund({ orderNumber, ticketId, status }: ActionRecord): string {
  const where = ticketId === null ? "" : ` in ticket ${ticketId}`;
  return `Order ${orderNumber} already has a refund${where} (${status}).`;
}

/** What a reply or a screen may know of it. */
export function presentAction(record: ActionRecord): Action {
  const { id, tool, preview, status, orderNumber, amount, currency, decidedBy, sendReply, result } = record;
  const stated = { id, tool, preview, status, orderNumber, amount, currency, decidedBy, sendReply, result };
  return { ...stated, arguments: record.arguments };
}
