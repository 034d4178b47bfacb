import { z } from "zod";
import { httpUrlSchema, idSchema, uniqueBy } from "./fields.ts";

export const teamsSchema = z
  .array(z.strictObject({ id: idSchema, name: z.string().min(1) }))
  .superRefine(uniqueBy("id"))
  .default([
    { id: "support", name: "Support" },
    { id: "billing", name: "Billing" },
    { id: "engineering", name: "Engineering" },
    { id: "product", name: "Product" },
  ]);

export const dueHoursSchema = z
  .strictObject({
    high: z.number().positive().default(2),
    normal: z.number().positive().default(8),
    low: z.number().positive().default(48),
  })
  .prefault({});

/** Whole, padded base64: nothing can be signed with any other key. */
const WEBHOOK_SECRET =
  /^whsec_(?:[A-Za-z0-9+/]{4})+(?:[A-Za-z0-9+/][AQgw]==|[A-Za-z0-9+/]{2}[AEIMQUYcgkosw048]=)?$/;

export const notificationsSchema = z
  .strictObject({
    webhooks: z
      .array(
        z.strictObject({
          url: httpUrlSchema,
          secret: z
            .string()
            .regex(WEBHOOK_SECRET, "expected whsec_ and a base64 key, as from: openssl rand -base64 24"),
        }),
      )
      .superRefine(uniqueBy("url"))
      .default([]),
    slackUrl: httpUrlSchema.optional().describe("A Slack incoming webhook"),
  })
  .prefault({});
