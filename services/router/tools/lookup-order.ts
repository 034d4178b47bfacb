import type { ShopReader } from "../../../shared/shop/shop.ts";
import { askOrderNumber, identifyOrder, withoutOrder } from "./identify-order.ts";
import { doubt, type Step, type ToolContext } from "./tool.ts";

const SAYS_DELIVERED = /\bdelivered\b|[签簽]收|已送[达達]|配達(?:済|完了)/i;
const STILL_TO_COME =
  /\b(?:when|ship\w*|dispatch\w*|yesterday|today)\b|[时時]候|多久|[发發出][货貨]|[昨今]天|いつ(?!も)|発送|昨日|本日/i;

export async function lookupOrder(
  context: ToolContext,
  shop: ShopReader,
  hint: string | null,
): Promise<Step> {
  const identified = await identifyOrder(context, shop, hint);
  if (identified.kind !== "order") return withoutOrder(context, identified);
  const { order, guessed } = identified;
  // Someone who asks when it will ship means another order than the one that they already have.
  if (guessed && order.status === "delivered" && STILL_TO_COME.test(context.inquiry.text))
    return askOrderNumber(context);
  const refunded = order.refunded > 0 && order.refunded >= order.total && order.status !== "cancelled";
  const disputed = order.status === "delivered" && saysNotReceived(context.inquiry.text);
  return {
    finding: { kind: "order", order },
    concerns: [
      ...identified.concerns,
      ...doubt("order_unclear", order.statusDoubt),
      ...doubt(
        "order_unclear",
        refunded && `Order ${order.number} has been refunded, so its status could mislead.`,
      ),
      ...doubt(
        "not_received",
        disputed && `The shop shows order ${order.number} as delivered, but the customer does not have it.`,
      ),
    ],
  };
}

function saysNotReceived(text: string): boolean {
  const missing =
    /(?:\bnot|n['’]?t|\bnever|\bnothing(?: has)?)(?: yet| been| even)? (?:receiv|arriv|got|get|c[ao]me|here|have it)|\b(?:stolen|missing)\b|[没沒未]有?(?:收到|到)|届いて(?:い?ま|い?な|おり)|届き?ません|届かない|受け取って(?:い?ま|い?な|おり)/i;
  return missing.test(text) || (SAYS_DELIVERED.test(text) && /\bbut\b|但|可是|のに|ますが/i.test(text));
}
