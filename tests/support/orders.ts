import type { Order } from "../../shared/shop/order.ts";
import { CUSTOMER } from "./builders.ts";

export const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();

/** Order 1001: shipped, $25.00, placed three days ago. */
export function anOrder(fields: Partial<Order> = {}): Order {
  const number = fields.number ?? "1001";
  return {
    number,
    email: CUSTOMER,
    placedAt: daysAgo(3),
    status: "shipped",
    currency: "USD",
    total: 2500,
    refunded: 0,
    items: [{ name: "Blue mug", quantity: 2 }],
    tracking: {
      carrier: "UPS",
      number: `1Z999AA1${number}`,
      url: `https://track.example.test/1Z999AA1${number}`,
    },
    ...fields,
  };
}
