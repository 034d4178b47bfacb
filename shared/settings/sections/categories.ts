import { z } from "zod";
import { idSchema, modeSchema, shareSchema, uniqueBy } from "./fields.ts";

export const BUILT_IN_TOOLS = [
  "lookup_order",
  "refund",
  "cancel_subscription",
  "ask_order_number",
  "search_articles",
] as const;

/** Whatever the settings say, these go to a person. */
export const ALWAYS_REVIEWED = ["other", "complaint"];

const categorySchema = z.strictObject({
  id: idSchema,
  description: z.string().min(1),
  examples: z.array(z.string().min(1)).default([]),
  starterExamples: z.boolean().default(true).describe("Also use the examples that ship for this id"),
  removedExamples: z.array(z.string()).default([]).describe("Starter examples to leave out"),
  tools: z.array(z.enum(BUILT_IN_TOOLS)).default([]),
  team: idSchema.default("support"),
  whenConfident: z.enum(["reply", "acknowledge", "close", "ignore", "review"]).default("review"),
  mode: modeSchema.default("auto").describe("The stricter of this and the mailbox's mode applies"),
  threshold: shareSchema.optional(),
});
export type Category = z.infer<typeof categorySchema>;

const STARTERS: z.input<typeof categorySchema>[] = [
  {
    id: "refund",
    description: "Asks for money back for an order.",
    tools: ["lookup_order", "refund", "ask_order_number"],
    team: "billing",
    whenConfident: "reply",
  },
  {
    id: "order_status",
    description: "Asks where an order is, whether it has shipped or when it will arrive.",
    tools: ["lookup_order", "ask_order_number"],
    whenConfident: "reply",
  },
  {
    id: "billing",
    description: "Asks about a charge, invoice, receipt or payment method.",
    tools: ["search_articles"],
    team: "billing",
    whenConfident: "reply",
  },
  {
    id: "cancellation",
    description: "Wants to cancel a subscription or an order.",
    tools: ["lookup_order", "cancel_subscription"],
    team: "billing",
    whenConfident: "reply",
  },
  {
    id: "account",
    description: "Needs help with signing in, a password or account details.",
    tools: ["search_articles"],
    whenConfident: "reply",
  },
  {
    id: "bug",
    description: "Reports that the site, app or software does not work.",
    team: "engineering",
    whenConfident: "acknowledge",
  },
  {
    id: "product_question",
    description: "Asks about a product, its use, or the shop's policies.",
    tools: ["search_articles"],
    whenConfident: "reply",
  },
  {
    id: "feature_request",
    description: "Suggests a new feature or an improvement.",
    team: "product",
    whenConfident: "acknowledge",
  },
  { id: "complaint", description: "Is unhappy with the product or the service." },
  { id: "thanks", description: "Only says thank you, and asks for nothing.", whenConfident: "close" },
  { id: "spam", description: "Unsolicited advertising, phishing or scams.", whenConfident: "ignore" },
  { id: "other", description: "Fits no other category, or is unclear." },
];

/** A starter category needs only its id and what differs; `other` is always there. */
function withStarterDefaults(list: unknown): unknown {
  if (!Array.isArray(list)) return list;
  const items: { id?: unknown }[] = list.some((item) => item?.id === "other")
    ? list
    : [...list, { id: "other" }];
  return items.map((item) => {
    const starter = STARTERS.find(({ id }) => id === item?.id);
    return starter ? { ...starter, ...item } : item;
  });
}

export const categoriesSchema = z
  .preprocess(withStarterDefaults, z.array(categorySchema).superRefine(uniqueBy("id")))
  .prefault(STARTERS);
