import { z } from "zod";
import type { Order } from "../order.ts";
import type { AdminClient } from "./admin-client.ts";
import { MONEY, moneySchema } from "./money-bag.ts";

// The page sizes keep the query's cost under Shopify's cap of 1,000 points.
const ORDERS = `query Orders($search: String!) {
  orders(first: 10, query: $search, sortKey: CREATED_AT, reverse: true) {
    nodes {
      id name email processedAt cancelledAt displayFinancialStatus displayFulfillmentStatus
      totalReceivedSet { ${MONEY} }
      totalRefundedSet { ${MONEY} }
      refunds(first: 1) { id }
      disputes { id }
      lineItems(first: 25) { nodes { name quantity } }
      fulfillments(first: 5) { status displayStatus trackingInfo(first: 2) { company number url } }
    }
  }
}`;

const nodeSchema = z.object({
  id: z.string(),
  name: z.string(),
  email: z.string().nullable(),
  processedAt: z.string(),
  cancelledAt: z.string().nullable(),
  displayFinancialStatus: z.string().nullable(),
  displayFulfillmentStatus: z.string(),
  totalReceivedSet: moneySchema,
  totalRefundedSet: moneySchema,
  refunds: z.array(z.unknown()),
  disputes: z.array(z.unknown()),
  lineItems: z.object({ nodes: z.array(z.object({ name: z.string(), quantity: z.number() })) }),
  fulfillments: z.array(
    z.object({
      status: z.string(),
      displayStatus: z.string().nullable(),
      trackingInfo: z.array(
        z.object({
          company: z.string().nullable(),
          number: z.string().nullable(),
          url: z.string().nullable(),
        }),
      ),
    }),
  ),
});
type OrderNode = z.infer<typeof nodeSchema>;
const ordersSchema = z.object({ orders: z.object({ nodes: z.array(nodeSchema) }) });

const NOT_SHIPPED = ["UNFULFILLED", "OPEN", "IN_PROGRESS", "PENDING_FULFILLMENT", "SCHEDULED"];
const ON_ITS_WAY = [
  "FULFILLED",
  "MARKED_AS_FULFILLED",
  "CONFIRMED",
  "CARRIER_PICKED_UP",
  "IN_TRANSIT",
  "OUT_FOR_DELIVERY",
  "DELIVERED",
];

export async function searchOrders(client: AdminClient, email: string, number?: string): Promise<Order[]> {
  const named = number === undefined ? "" : ` AND (name:${quote(number)} OR name:${quote(`#${number}`)})`;
  const { orders } = await client(ORDERS, { search: `email:${quote(email)}${named}` }, ordersSchema);
  return orders.nodes.map(toOrder);
}

function quote(value: string): string {
  return `"${value.replace(/["\\]/g, "\\$&")}"`;
}

function toOrder(node: OrderNode): Order {
  const { displayFinancialStatus: payment, displayFulfillmentStatus: fulfilment } = node;
  const parcels = node.fulfillments.filter(({ status }) => status === "SUCCESS");
  const tracked = parcels.flatMap(({ trackingInfo }) => trackingInfo).filter(({ number }) => number);
  const delivered = parcels.length > 0 && parcels.every(({ displayStatus }) => displayStatus === "DELIVERED");
  const shipped = fulfilment === "FULFILLED";
  const odd = parcels.find(({ displayStatus }) => !ON_ITS_WAY.includes(displayStatus ?? "FULFILLED"));
  const unpaid =
    payment !== "PAID" &&
    payment !== "PARTIALLY_REFUNDED" &&
    `Shopify shows the payment as ${inWords(payment)}.`;
  const statusDoubts = [
    unpaid,
    !shipped && !NOT_SHIPPED.includes(fulfilment) && `Shopify shows the order as ${inWords(fulfilment)}.`,
    odd && `Shopify shows a parcel as ${inWords(odd.displayStatus)}.`,
    tracked.length > 1 && "The order has several parcels.",
  ];
  const refundDoubts = [
    unpaid,
    node.disputes.length > 0 && "The payment is disputed.",
    // A refund that is still pending is not in the refunded total.
    node.refunds.length > 0 &&
      node.totalRefundedSet.minor === 0 &&
      "Shopify already lists a refund for the order.",
  ];
  const [tracking] = tracked;
  return {
    id: node.id,
    number: node.name.replace(/^#/, ""),
    email: node.email ?? "",
    placedAt: node.processedAt,
    status: node.cancelledAt ? "cancelled" : !shipped ? "paid" : delivered ? "delivered" : "shipped",
    currency: node.totalReceivedSet.currency,
    total: node.totalReceivedSet.minor,
    refunded: node.totalRefundedSet.minor,
    items: node.lineItems.nodes,
    tracking: tracking?.number
      ? { carrier: tracking.company, number: tracking.number, url: tracking.url }
      : undefined,
    statusDoubt: (!node.cancelledAt && statusDoubts.filter(Boolean).join(" ")) || undefined,
    refundDoubt: refundDoubts.filter(Boolean).join(" ") || undefined,
  };
}

function inWords(status: string | null): string {
  return (status ?? "unknown").toLowerCase().replaceAll("_", " ");
}
