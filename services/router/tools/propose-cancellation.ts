import { proposal } from "../../../shared/actions/action-record.ts";
import type { ShopReader } from "../../../shared/shop/shop.ts";
import { findOrderNumbers } from "./order-numbers.ts";
import { doubt, toPerson, unauthenticated, type Step, type ToolContext } from "./tool.ts";

const SUBSCRIPTION =
  /\b(?:subscription|membership|plan|(?:auto-?)?renew\w*)\b|[订訂][阅閱]|[会會][员員]|[续續][费費订訂约約]|サブスク|定期|解約|退会|プラン|自動更新/i;

export async function proposeCancellation(context: ToolContext, shop: ShopReader): Promise<Step> {
  const { inquiry, customer, classification } = context;
  const request = inquiry.history.length === 0 ? `${inquiry.subject}\n${inquiry.text}` : inquiry.text;
  const [number] = findOrderNumbers(request).named;
  if (number !== undefined && !SUBSCRIPTION.test(request)) {
    const order = context.category.tools.includes("lookup_order")
      ? await shop.findOrder(number, customer)
      : null;
    const status = order ? ` Order ${order.number} is ${order.status}.` : "";
    return toPerson("cancel_order", `Only a person can cancel an order.${status}`);
  }
  if (!shop.subscriptionsOf) return toPerson("cannot_cancel", "Nothing can be cancelled through this shop.");

  const renewing = (await shop.subscriptionsOf(customer)).filter(({ renews }) => renews);
  const [subscription] = renewing;
  if (!subscription) return toPerson("no_subscription", "This address has no subscription that renews.");
  if (renewing.length > 1)
    return toPerson("several_subscriptions", `This address has ${renewing.length} subscriptions.`);
  const plain =
    classification.signals.plainCancelRequest && SUBSCRIPTION.test(request) && number === undefined;
  const action = proposal({
    tool: "cancel_subscription",
    arguments: { subscriptionId: subscription.id },
    preview: `Cancel ${subscription.name} at the end of its period, on ${subscription.endsAt.slice(0, 10)}`,
  });
  return {
    finding: { kind: "action", action, order: null },
    concerns: [
      ...unauthenticated(inquiry),
      ...doubt(
        "not_plain_cancellation",
        !plain && "The customer does not plainly ask to end the subscription.",
      ),
      ...doubt("subscription_unclear", subscription.doubt),
    ],
  };
}
