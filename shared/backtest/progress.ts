import { z } from "zod";

export const DEFAULT_DAYS = 90;
export const daysSchema = z.coerce.number<number | string>().int().min(1).max(3650);

const estimateSchema = z.object({
  model: z.string(),
  tokens: z.number(),
  costUsd: z.number().nullable().describe("Null when the model's price is not known"),
});
export type Estimate = z.infer<typeof estimateSchema>;

export const backtestSchema = z.object({
  id: z.number(),
  mailbox: z.string().nullable(),
  file: z.string().nullable(),
  folders: z.array(z.string()),
  useModel: z.boolean(),
  phase: z
    .enum(["importing", "reading", "pairing", "estimated", "replaying", "done"])
    .describe("At `estimated` it waits to be resumed, which accepts the cost"),
  stopped: z.boolean(),
  error: z.string().nullable().describe("Why it stopped by itself"),
  estimate: estimateSchema.nullable(),
  messages: z.number().describe("Incoming messages read so far"),
  replayed: z.number(),
});
export type Progress = z.infer<typeof backtestSchema>;
