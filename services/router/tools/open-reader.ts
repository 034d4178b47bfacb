import type { Trace } from "../../../shared/pipeline/trace.ts";
import type { Settings } from "../../../shared/settings/settings.ts";
import { openShop } from "../../../shared/shop/open-shop.ts";
import type { ShopReader } from "../../../shared/shop/shop.ts";
import { readWithRetries } from "./call-tool.ts";

/** The shop's lookups for one pass: each is retried, traced and made only once. Its writes are left behind. */
export function openReader(settings: Settings["shop"], trace: Trace): ShopReader | null {
  const shop = openShop(settings);
  if (!shop) return null;
  const answers = new Map<string, Promise<unknown>>();

  function read<Result>(tool: string, given: object, run: () => Promise<Result>): Promise<Result> {
    const key = JSON.stringify([tool, given]);
    if (!answers.has(key)) answers.set(key, readWithRetries(trace, { tool, arguments: given }, run));
    return answers.get(key) as Promise<Result>;
  }

  const { subscriptions } = shop;
  return {
    findOrder: (number, email) =>
      read("lookup_order", { number, email }, () => shop.findOrder(number, email)),
    ordersOf: (email) => read("lookup_order", { email }, () => shop.ordersOf(email)),
    missDoubt: shop.missDoubt,
    canRefund: shop.refunds !== undefined,
    subscriptionsOf: subscriptions
      ? (email) => read("lookup_subscriptions", { email }, () => subscriptions.of(email))
      : null,
  };
}
