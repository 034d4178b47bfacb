import type { Reason } from "../../../shared/pipeline/decision.ts";
import type { Inquiry } from "../../../shared/pipeline/inquiry.ts";
import { hasNumber, numberKey, type Order } from "../../../shared/shop/order.ts";
import type { ShopReader } from "../../../shared/shop/shop.ts";
import { findOrderNumbers, type Mentions } from "./order-numbers.ts";
import { doubt, toPerson, type Step, type ToolContext } from "./tool.ts";

const DAY_MS = 86_400_000;
const RECENT_DAYS = 45;
const MAX_LISTED = 5;
const ANOTHER_ORDER =
  /\b(?:(?:an)?other|second|different|previous|earlier|new|both|all(?: of)?)(?: my| the)? (?:orders?|purchases?)\b|\bthe other one\b|\bboth of them\b|(?:另一|另外|其他|别的|別的|上一|所有|两|兩).{0,2}[订訂]?[单單]|(?:別|他|もう[一1ひと]+つ|前回?|両方|すべて|全て)のご?注文/i;

export type Identified =
  /** `guessed` means that the customer named no order, and has one obvious one. */
  | { kind: "order"; order: Order; guessed: boolean; concerns: Reason[] }
  | { kind: "several"; numbers: string[] }
  | { kind: "missing"; number: string }
  | { kind: "unnamed" };

/** Works out which of the customer's own orders is meant. `hint`, from a model, counts only if they wrote it. */
export async function identifyOrder(
  { inquiry, customer }: ToolContext,
  shop: ShopReader,
  hint: string | null,
): Promise<Identified> {
  const hinted = (number: string): boolean => hint !== null && numberKey(number) === numberKey(hint);
  const speaksOfAnother = ANOTHER_ORDER.test(inquiry.askedForOrder ? inquiry.latestText : inquiry.text);
  let sawNumber = false;

  for (const { named, bare } of placesToLook(inquiry, speaksOfAnother)) {
    const own = bare.length > 0 ? await shop.ordersOf(customer) : [];
    const meant = [
      ...named,
      ...bare.filter((number) => hinted(number) || own.some((order) => hasNumber(order, number))),
    ];
    const number = meant.length === 1 ? meant[0] : meant.find(hinted);
    sawNumber ||= bare.length > 0;
    if (meant.length === 0) continue;
    if (number === undefined) return { kind: "several", numbers: meant };
    const order = own.find((each) => hasNumber(each, number)) ?? (await shop.findOrder(number, customer));
    if (!order) return meant.length > 1 ? { kind: "several", numbers: meant } : { kind: "missing", number };
    const concerns = [
      ...(meant.length > 1 ? severalOrders(meant).concerns : []),
      ...doubt(
        "several_orders",
        speaksOfAnother && `The message may mean another order than ${order.number}.`,
      ),
    ];
    return { kind: "order", order, guessed: false, concerns };
  }
  // A number that matches nothing may be an order placed from another address.
  const order = sawNumber || speaksOfAnother ? undefined : obviousOrder(await shop.ordersOf(customer));
  return order ? { kind: "order", order, guessed: true, concerns: [] } : { kind: "unnamed" };
}

/** What to do when no one order was found: ask the customer, but only once. */
export function withoutOrder(context: ToolContext, identified: Exclude<Identified, { kind: "order" }>): Step {
  if (identified.kind === "several") return severalOrders(identified.numbers);
  if (identified.kind === "unnamed") return askOrderNumber(context);
  const { number } = identified;
  const again =
    context.inquiry.askedForOrder && `We have asked once, and this address has no order ${number}.`;
  return {
    finding: { kind: "order_not_found", number },
    concerns: [...doubt("order_not_found", again), ...doubt("order_not_found", context.shop?.missDoubt)],
  };
}

export function askOrderNumber({ inquiry, category }: ToolContext): Step {
  if (inquiry.askedForOrder)
    return toPerson("no_order", "We have asked once, and still cannot tell which order is meant.");
  if (!category.tools.includes("ask_order_number"))
    return toPerson("no_order", "The message names no order.");
  return { finding: { kind: "ask_order_number" }, concerns: [] };
}

function severalOrders(numbers: string[]): Step {
  return toPerson(
    "several_orders",
    `The message names more than one order: ${numbers.slice(0, MAX_LISTED).join(", ")}.`,
  );
}

/** Best first. The first place that names an order decides. */
function placesToLook(
  { text, latestText, subject, history, askedForOrder }: Inquiry,
  speaksOfAnother: boolean,
): Mentions[] {
  // In a later turn the subject may still name the order of an earlier request.
  const request = findOrderNumbers(history.length === 0 ? `${subject}\n|\n${text}` : text);
  const places = askedForOrder ? [findOrderNumbers(latestText), request] : [request];
  if (history.length === 0 || speaksOfAnother) return places;
  const { named } = findOrderNumbers([subject, ...history.map((message) => message.text)].join("\n|\n"));
  // A number that they give now, and that matches nothing, is not overruled by an older one.
  return places.some(({ bare }) => bare.length > 0) ? places : [...places, { named, bare: [] }];
}

function obviousOrder(newestFirst: Order[]): Order | undefined {
  const isOpen = ({ status }: Order): boolean => status === "paid" || status === "shipped";
  const isRecent = ({ placedAt }: Order): boolean => Date.now() - Date.parse(placedAt) < RECENT_DAYS * DAY_MS;
  const [newest, ...older] = newestFirst;
  if (!newest) return undefined;
  if (isOpen(newest)) {
    return older.some((order) => isOpen(order) && (isRecent(order) || !isRecent(newest)))
      ? undefined
      : newest;
  }
  return isRecent(newest) && !older.some((order) => isRecent(order) || order.status === "paid")
    ? newest
    : undefined;
}
