import { z } from "zod";

export const classifierSchema = z
  .strictObject({
    encoder: z
      .string()
      .min(1)
      .default("default")
      .describe("default, none, a model's name on the hub, or a folder"),
  })
  .prefault({});

export const modelSchema = z
  .strictObject({
    cascade: z
      .boolean()
      .default(false)
      .describe("Skip the classifying call when the local classifier is sure"),
    // Node's fetch stops waiting for headers after five minutes.
    timeoutSeconds: z.number().positive().max(300).default(30),
    tokensPerTicket: z.number().int().positive().default(50_000),
    tokensPerDay: z.number().int().positive().default(10_000_000),
    price: z
      .strictObject({
        input: z.number().min(0),
        cachedInput: z.number().min(0).optional(),
        output: z.number().min(0),
      })
      .optional()
      .describe("US dollars for a million tokens"),
  })
  .prefault({});
