import { z } from "zod";
import type { ShopSettings } from "../settings/sections/shop.ts";
import { orderSchema, type Order } from "./order.ts";
import { requestJson } from "./request-json.ts";
import type { Shop } from "./shop.ts";

const refundSchema = z.object({
  id: z.union([z.string(), z.number().transform(String)]),
  status: z.enum(["succeeded", "pending", "failed"]),
});

export function httpShop({ url, token }: Extract<ShopSettings, { type: "http" }>): Shop {
  const base = url.replace(/\/+$/, "");
  const common = { who: "The shop", token };
  const orderUrl = (number: string): string => `${base}/orders/${encodeURIComponent(number)}`;

  async function ordersOf(email: string): Promise<Order[]> {
    const schema = z.object({ orders: z.array(orderSchema) });
    const address = `${base}/orders?email=${encodeURIComponent(email)}`;
    return (await requestJson({ ...common, url: address, schema })).orders;
  }

  return {
    id: `http ${base}`,
    ordersOf,
    findOrder: (number) =>
      requestJson({ ...common, url: orderUrl(number), schema: orderSchema.nullable(), notFound: null }),
    async check() {
      await ordersOf("nobody@example.test");
      return `${base} answers order lookups.`;
    },
    refunds: {
      create: ({ key, orderNumber, amount, currency }) =>
        requestJson({
          ...common,
          url: `${orderUrl(orderNumber)}/refunds`,
          headers: { "idempotency-key": key },
          body: { amount, currency },
          schema: refundSchema,
        }),
    },
  };
}
