import { once } from "node:events";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { z } from "zod";
import { sameAddress, type Order } from "../shared/shop/order.ts";
import type { Refund } from "../shared/shop/shop.ts";

export interface LedgerEntry extends Refund {
  key: string;
  orderNumber: string;
  amount: number;
  currency: string;
}

export interface ShopRequest {
  kind: "list" | "order" | "refund";
  orderNumber: string | null;
  key: string | null;
  /** Each request is offered twice: before it takes effect, and after, with the answer not yet sent. */
  phase: "before" | "after";
}

/** `status` answers with that error, `drop` closes the connection, and `refundStatus` decides a new refund. */
export type Interception =
  { status?: number; drop?: boolean; refundStatus?: Refund["status"] } | undefined | void;
/** Delays the request for as long as it takes to resolve. */
export type Intercept = (request: ShopRequest) => Interception | Promise<Interception>;

export interface SampleShop {
  url: string;
  /** For the `shop` section of the settings. */
  settings: { type: "http"; url: string; token: string };
  /** Live: add to it or change it. */
  orders: Order[];
  /** One entry for each distinct key, even past the order's total, so that a double refund shows. */
  ledger: LedgerEntry[];
  intercept: Intercept | undefined;
  /** Ends a pending refund, or fails one that had succeeded. */
  settle(refundId: string, status: Refund["status"]): void;
  stop(): Promise<void>;
}

const refundBody = z.object({ amount: z.int().positive(), currency: z.string() });

/** A shop on loopback that keeps the `http` contract. */
export async function startSampleShop(options: {
  orders: Order[];
  token: string;
  intercept?: Intercept;
  port?: number;
}): Promise<SampleShop> {
  const { token } = options;
  const find = (number: string | null): Order | undefined =>
    shop.orders.find((order) => order.number === number);

  function settle(refundId: string, status: Refund["status"]): void {
    const entry = shop.ledger.find(({ id }) => id === refundId);
    const order = entry && find(entry.orderNumber);
    if (!entry || !order) throw new Error(`There is no refund ${refundId}`);
    order.refunded += entry.amount * (Number(entry.status === "failed") - Number(status === "failed"));
    entry.status = status;
  }

  function refund(order: Order, key: string | null, body: unknown, status: Refund["status"]): Answer {
    const { data } = refundBody.safeParse(body);
    if (!key || data?.currency !== order.currency) return [400, {}];
    let entry = shop.ledger.find((made) => made.key === key);
    if (!entry) {
      entry = {
        id: `re_${shop.ledger.length + 1}`,
        status: "failed",
        key,
        orderNumber: order.number,
        ...data,
      };
      shop.ledger.push(entry);
      settle(entry.id, status);
    }
    return [200, { id: entry.id, status: entry.status }];
  }

  /** Null drops the connection. */
  async function answer(incoming: IncomingMessage): Promise<Answer | null> {
    if (incoming.headers.authorization !== `Bearer ${token}`) return [401, {}];
    const url = new URL(incoming.url ?? "/", shop.url);
    const [path, number, refunds] = /^\/orders(?:\/([^/]+)(\/refunds)?)?$/.exec(url.pathname) ?? [];
    if (!path || incoming.method !== (refunds ? "POST" : "GET")) return [404, {}];
    const request: Omit<ShopRequest, "phase"> = {
      kind: refunds ? "refund" : number ? "order" : "list",
      orderNumber: number ? decodeURIComponent(number) : null,
      key: incoming.headers["idempotency-key"]?.toString() ?? null,
    };
    const body = refunds ? await json(incoming) : null;
    const before = (await shop.intercept?.({ ...request, phase: "before" })) || {};
    if (before.drop || before.status) return before.status ? [before.status, {}] : null;

    const order = find(request.orderNumber);
    const email = url.searchParams.get("email");
    let result: Answer = order ? [200, order] : [404, {}];
    if (!number) result = [200, { orders: shop.orders.filter((each) => sameAddress(each.email, email)) }];
    if (order && refunds) result = refund(order, request.key, body, before.refundStatus ?? "succeeded");

    const after = (await shop.intercept?.({ ...request, phase: "after" })) || {};
    if (after.drop) return null;
    return after.status ? [after.status, {}] : result;
  }

  const server = createServer((incoming, response) => {
    answer(incoming).then(
      (result) =>
        result
          ? response
              .writeHead(result[0], { "content-type": "application/json" })
              .end(JSON.stringify(result[1]))
          : response.destroy(),
      () => response.writeHead(400).end(),
    );
  });
  await once(server.listen(options.port ?? 0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const shop: SampleShop = {
    url,
    settings: { type: "http", url, token },
    orders: structuredClone(options.orders),
    ledger: [],
    intercept: options.intercept,
    settle,
    async stop() {
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
  };
  return shop;
}

type Answer = [status: number, body: object];
