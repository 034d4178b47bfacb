import { z } from "zod";
import { httpUrlSchema } from "./fields.ts";

export const companySchema = z
  .strictObject({ name: z.string().default("Support"), signature: z.string().optional() })
  .prefault({});

export const repliesSchema = z
  .strictObject({
    tone: z.string().default("Warm, brief and plain."),
    templates: z
      .record(z.string(), z.record(z.string(), z.string()))
      .default({})
      .describe("Replacement wording, by template and then by language"),
    perSenderPerDay: z
      .number()
      .int()
      .min(0)
      .default(3)
      .describe("Automatic replies to one sender in 24 hours"),
    undoSeconds: z
      .number()
      .min(0)
      .max(60)
      .default(5)
      .describe("How long an approved reply can be taken back"),
  })
  .prefault({});

export const knowledgeSchema = z
  .strictObject({
    path: z.string().optional().describe("A folder of Markdown, text and HTML articles"),
    baseUrl: httpUrlSchema.optional().describe("Where those articles are published"),
  })
  .prefault({});
