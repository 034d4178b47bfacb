import { z } from "zod";

/** Amounts are integer minor units. */
export const orderSchema = z.object({
  number: z.string().min(1),
  email: z.string(),
  placedAt: z.string(),
  status: z.enum(["paid", "shipped", "delivered", "cancelled"]),
  currency: z
    .string()
    .regex(/^[A-Za-z]{3}$/)
    .toUpperCase(),
  total: z.number().int().min(0),
  refunded: z.number().int().min(0),
  items: z.array(z.object({ name: z.string(), quantity: z.number() })),
  tracking: z
    .object({ carrier: z.string().nullish(), number: z.string(), url: z.string().nullish() })
    .nullish(),
});

export type Order = z.infer<typeof orderSchema> & {
  /** The shop's own id, where that is not the number. */
  id?: string;
  /** Why `status` or `tracking` could mislead a customer. */
  statusDoubt?: string;
  /** Why a person should look before it is refunded. */
  refundDoubt?: string;
};

export function refundable(order: Order): number {
  return Math.max(0, order.total - order.refunded);
}

/** Plus tags and dots count: on many servers they tell two people apart. */
export function sameAddress(one: string | null | undefined, other: string | null | undefined): boolean {
  // Only ASCII is folded, because Unicode lower-cases the Kelvin sign to "k".
  const fold = (address: string): string =>
    address.trim().replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  return !!one?.trim() && !!other && fold(one) === fold(other);
}

/** The same for "#A1001", "a1001" and their full-width forms. */
export function numberKey(number: string): string {
  return number.normalize("NFKC").trim().replace(/^#/, "").toUpperCase();
}

export function hasNumber(order: Order, number: string): boolean {
  return [order.number, order.id].some((own) => own !== undefined && numberKey(own) === numberKey(number));
}
