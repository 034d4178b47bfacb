import { z } from "zod";

/** The sections that decide a message's category and whether it is sure enough. */
export const REPLAYED_SECTIONS = ["categories", "classifier", "model", "threshold"] as const;

export const proposalSchema = z.strictObject({
  sections: z
    .partialRecord(z.enum(REPLAYED_SECTIONS), z.unknown())
    .default({})
    .describe("Sections as they would be saved"),
  modelName: z.string().min(1).max(200).optional().describe("Another model of the same provider"),
  useModel: z.boolean().default(false).describe("Also call the language model, twice a message"),
});
export type Proposal = z.infer<typeof proposalSchema>;

const guessSchema = z.object({ category: z.string(), confidence: z.number(), confident: z.boolean() });
const scoreSchema = z.object({
  right: z.number(),
  confident: z.number().describe("At or above the threshold, in a category other than `other`"),
  confidentWrong: z.number(),
});
const changeSchema = z.object({
  text: z.string(),
  label: z.string(),
  before: guessSchema,
  after: guessSchema,
});

export const replaySchema = z.object({
  messages: z.number(),
  before: scoreSchema,
  after: scoreSchema,
  better: z.array(changeSchema),
  worse: z.array(changeSchema),
});
export type Replay = z.infer<typeof replaySchema>;
