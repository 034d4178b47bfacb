import { z } from "zod";

/** Amounts are integer minor units. */
export const orderSchema = z.object({
  number: z.string(),
  email: z.string(),
  placedAt: z.string(),
  status: z.enum(["paid", "shipped", "delivered", "cancelled"]),
  currency: z.string(),
  total: z.number().int(),
  refunded: z.number().int(),
  items: z.array(z.object({ name: z.string(), quantity: z.number() })),
  tracking: z
    .object({ carrier: z.string().nullish(), number: z.string(), url: z.string().nullish() })
    .nullish(),
});
export type Order = z.infer<typeof orderSchema>;
