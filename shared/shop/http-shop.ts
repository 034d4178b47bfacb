import { z } from "zod";
import type { ShopSettings } from "../settings/sections/shop.ts";
import { hasNumber, orderSchema, sameAddress, type Order } from "./order.ts";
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
    async findOrder(number, email) {
      const order = await requestJson({
        ...common,
        url: orderUrl(number),
        schema: orderSchema.nullable(),
        notFound: null,
      });
      if (order && sameAddress(order.email, email)) return order;
      // The shop may spell it "#A1001" where the customer wrote "a1001".
      return (await ordersOf(email)).find((own) => hasNumber(own, number)) ?? null;
    },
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
