import { z } from "zod";
import { httpUrlSchema, idSchema, uniqueBy } from "./fields.ts";

export const shopSchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("http"), url: httpUrlSchema, token: z.string().optional() }),
  z.strictObject({ type: z.literal("csv"), path: z.string().min(1) }),
  z.strictObject({ type: z.literal("stripe"), secretKey: z.string().min(1), url: httpUrlSchema.optional() }),
  z.strictObject({
    type: z.literal("shopify"),
    url: httpUrlSchema,
    token: z.string().optional(),
    clientId: z.string().optional(),
    clientSecret: z.string().optional(),
  }),
]);
export type ShopSettings = z.infer<typeof shopSchema>;

const limitsSchema = z.record(
  z.string().regex(/^[A-Za-z]{3}$/, "expected a currency code"),
  z.number().min(0),
);

export const refundsSchema = z
  .strictObject({
    windowDays: z.number().positive().default(30),
    autoLimit: limitsSchema.default({}).describe("Largest automatic refund by currency, in major units"),
    dailyLimit: limitsSchema.default({}).describe("Most refunded automatically in a day, in major units"),
  })
  .prefault({});

export const toolsSchema = z
  .array(
    z.strictObject({
      name: idSchema,
      description: z.string().min(1),
      url: httpUrlSchema,
      token: z.string().optional(),
      access: z.enum(["read", "write"]),
      arguments: z
        .record(z.string(), z.unknown())
        .default({ type: "object", properties: {} })
        .describe("JSON Schema"),
      categories: z.array(idSchema).min(1),
      needsApproval: z.boolean().default(true).describe("Applies to write tools"),
    }),
  )
  .superRefine(uniqueBy("name"))
  .default([]);
