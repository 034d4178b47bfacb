import type { Reason } from "../../../shared/pipeline/decision.ts";
import { formatMoney, toMinor } from "../../../shared/shop/money.ts";
import { refundable, type Order } from "../../../shared/shop/order.ts";
import { doubt, unauthenticated, type ToolContext } from "./tool.ts";

const DAY_MS = 86_400_000;

/** Why this refund may not run by itself. What depends on other refunds is checked when it is recorded. */
export function refundObjections(
  { inquiry, classification, settings }: Pick<ToolContext, "inquiry" | "classification" | "settings">,
  order: Order,
): Reason[] {
  const { windowDays, autoLimit } = settings.refunds;
  const money = (minor: number): string => formatMoney(minor, order.currency);
  const amount = refundable(order);
  const limit = limitFor(autoLimit, order.currency);
  // A dry run judges past mail as of its day. Live mail is judged now, since a sender can set any date.
  const askedAt = inquiry.ticketId === null ? inquiry.receivedAt.getTime() : Date.now();
  const ageDays = (askedAt - Date.parse(order.placedAt)) / DAY_MS;
  return [
    ...unauthenticated(inquiry),
    ...doubt(
      "not_plain_refund",
      !classification.signals.plainRefundRequest && "The customer does not plainly ask for a full refund.",
    ),
    ...doubt(
      "some_items",
      namesSomeItems(inquiry.text, order) && "The message names only some of the order's items.",
    ),
    ...doubt("refund_window", Number.isNaN(ageDays) && "The shop gives no readable date for the order."),
    ...doubt(
      "refund_window",
      ageDays > windowDays && `The order is outside the refund window of ${windowDays} days.`,
    ),
    ...doubt(
      "refund_limit",
      limit === null && `No refund in ${order.currency} runs by itself (refunds.autoLimit).`,
    ),
    ...doubt(
      "refund_limit",
      limit !== null &&
        amount > limit &&
        `${money(amount)} is over the limit of ${money(limit)} for one refund.`,
    ),
    ...doubt(
      "partly_refunded",
      order.refunded > 0 && `${money(order.refunded)} of the order has been refunded already.`,
    ),
    ...doubt(
      "order_unclear",
      order.status === "cancelled" && "The order is cancelled, and may never have been charged.",
    ),
    ...doubt("order_unclear", order.refundDoubt),
  ];
}

/** In minor units. Null when the settings give none for this currency. */
export function limitFor(limits: Record<string, number>, currency: string): number | null {
  const given = Object.entries(limits).filter(([code]) => code.toUpperCase() === currency);
  return given.length === 0 ? null : toMinor(Math.min(...given.map(([, major]) => major)), currency);
}

/** "Refund the mug" is no request for the tent that came with it. */
function namesSomeItems(text: string, { items }: Order): boolean {
  const written = wordsOf(text);
  const named = items.filter(({ name }) => [...wordsOf(name)].some((word) => written.has(word)));
  return named.length > 0 && named.length < items.length;
}

const WORDS = new Intl.Segmenter(undefined, { granularity: "word" });
const NO_NAME = /^(?:the|and|for|with|[a-z]{1,2}|\d+|\p{Script=Hiragana}+|的)$/u;
// The segmenter slows down faster than text grows.
const MAX_CHARACTERS = 20_000;

function wordsOf(text: string): Set<string> {
  const words = new Set<string>();
  for (const { segment, isWordLike } of WORDS.segment(
    text.slice(0, MAX_CHARACTERS).normalize("NFKC").toLowerCase(),
  )) {
    if (isWordLike && !NO_NAME.test(segment)) words.add(segment.replace(/e?s$|e$/, ""));
  }
  return words;
}
