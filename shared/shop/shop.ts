import { TriagedeskError } from "../errors.ts";
import type { Order } from "./order.ts";

export const TOOL_TIMEOUT_MS = 5000;

export interface RefundRequest {
  /** The same key never pays twice. */
  key: string;
  orderNumber: string;
  orderId: string | undefined;
  amount: number;
  currency: string;
}

export interface Refund {
  id: string;
  status: "succeeded" | "pending" | "failed";
}

export interface Refunds {
  create(request: RefundRequest): Promise<Refund>;
  /** Looks for the refund made with this key, and moves no money. Without it, `create` is asked again. */
  find?(request: RefundRequest): Promise<Refund | null>;
  /** A refund that succeeded may still fail. */
  reversible?: boolean;
}

export interface Subscription {
  id: string;
  name: string;
  /** The end of the period that is paid for. */
  endsAt: string;
  renews: boolean;
  /** Why a person should look before it is cancelled. */
  doubt?: string;
}

/** Throws `refused` when a change was certainly not made. After any other error, it may have been. */
export interface Shop {
  /** Tells shops apart, so that an action is never settled with another one. */
  id: string;
  /** Null both for a missing order and for another customer's. */
  findOrder(number: string, email: string): Promise<Order | null>;
  /** Newest first. */
  ordersOf(email: string): Promise<Order[]>;
  /** Why an order that is not found may exist all the same. */
  missDoubt?: string;
  /** Says what works, or throws a sentence that says how to mend it. */
  check(): Promise<string>;
  refunds?: Refunds;
  subscriptions?: {
    of(email: string): Promise<Subscription[]>;
    /** Stops renewal. Safe to repeat. */
    cancel(id: string): Promise<Subscription>;
  };
}

/** All that routing is given: it has no way to change anything. */
export interface ShopReader extends Pick<Shop, "findOrder" | "ordersOf" | "missDoubt"> {
  canRefund: boolean;
  subscriptionsOf: ((email: string) => Promise<Subscription[]>) | null;
}

export function refused(message: string, cause?: unknown): TriagedeskError {
  return new TriagedeskError("refused", message, { cause });
}

export function unavailable(message: string, cause?: unknown): TriagedeskError {
  return new TriagedeskError("unavailable", message, { retryable: true, cause });
}
