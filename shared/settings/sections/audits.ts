import { z } from "zod";
import { addressSchema, shareSchema } from "./fields.ts";

export const auditsSchema = z
  .strictObject({
    share: shareSchema.default(0.1).describe("Share of automatic outcomes sent to audit"),
    targetPrecision: z.number().min(0.5).max(0.999).default(0.96),
  })
  .prefault({});

export const digestSchema = z
  .strictObject({ to: z.array(addressSchema).default([]).describe("Who gets the weekly digest") })
  .prefault({});
