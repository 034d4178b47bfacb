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

export const notificationsSchema = z
  .strictObject({
    webhooks: z
      .array(
        z.strictObject({
          url: httpUrlSchema,
          secret: z.string().regex(/^whsec_[A-Za-z0-9+/]+={0,2}$/, "expected whsec_ and a base64 key"),
        }),
      )
      .superRefine(uniqueBy("url"))
      .default([]),
    slackUrl: httpUrlSchema.optional().describe("A Slack incoming webhook"),
  })
  .prefault({});
