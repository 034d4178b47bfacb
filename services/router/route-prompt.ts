import { z } from "zod";
import type { FunctionPrompt, ModelFunction } from "../../shared/model/language-model.ts";
import type { Category } from "../../shared/settings/sections/categories.ts";
import type { ToolContext } from "./tools/tool.ts";
import { declaredToolsOf } from "./tools/use-tool.ts";

const MAX_TEXT_CHARACTERS = 6000;
const MAX_HISTORY_CHARACTERS = 800;

const INSTRUCTIONS = `You choose the tool that a customer's support request calls for. You write no reply.

- Call one function at a time. Once a result answers the request, stop and say "done".
- Every tool acts for the sender of the message and for nobody else.
- Pass an order number only as the customer wrote it. If they wrote none, pass null: their orders are then searched.
- Take other arguments from the customer's words or from a result. Never invent one.
- A tool that changes something is only proposed. Code checks it against the team's policy.
- Call hand_over when no tool fits, when a result does not answer the request, or when you are unsure. Handing over is always better than a wrong step.`;

const orderArguments = z.strictObject({
  order_number: z.string().max(64).nullish().describe("As the customer wrote it, or null"),
});
const noArguments = z.strictObject({});

const BUILT_IN: Record<Category["tools"][number], Omit<ModelFunction, "name">> = {
  lookup_order: {
    description: "Gets the status, items and tracking of one of the sender's orders.",
    parameters: orderArguments,
  },
  refund: {
    description: "Proposes a full refund of one of the sender's orders. It looks the order up itself.",
    parameters: orderArguments,
  },
  cancel_subscription: {
    description: "Proposes ending the sender's subscription at the end of its period.",
    parameters: noArguments,
  },
  ask_order_number: {
    description: "Asks the customer which order they mean, after a lookup has found none.",
    parameters: noArguments,
  },
  search_articles: {
    description: "Answers a general question from the help articles.",
    parameters: noArguments,
  },
};

export const HAND_OVER: ModelFunction = {
  name: "hand_over",
  description: "Gives the ticket to a person.",
  parameters: z.object({ reason: z.string().nullish().describe("One sentence for the agent") }),
};

export function routePrompt(context: ToolContext): FunctionPrompt {
  const { inquiry, category } = context;
  return {
    purpose: "route",
    instructions: INSTRUCTIONS,
    maxOutputTokens: 400,
    data: {
      category: `${category.id}: ${category.description}`,
      earlier_messages: inquiry.history.map(({ author, text }) => ({
        author,
        text: text.slice(0, MAX_HISTORY_CHARACTERS),
      })),
      subject: inquiry.subject,
      message: inquiry.text.slice(0, MAX_TEXT_CHARACTERS),
    },
    functions: [
      ...[...new Set(category.tools)].map((name) => ({ name, ...BUILT_IN[name] })),
      ...declaredToolsOf(context).map(({ name, description, arguments: schema }) => ({
        name,
        description,
        parameters: { additionalProperties: false, ...schema },
      })),
      HAND_OVER,
    ],
  };
}
