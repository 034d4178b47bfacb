import { z } from "zod";
import type { DeclaredTool } from "../settings/sections/shop.ts";
import { badAnswer, requestJson } from "./request-json.ts";

/** Results are stored on the ticket and shown to a model. */
const MAX_RESULT_CHARACTERS = 20_000;

/** `customer` comes from the ticket, and stands apart from the arguments that a model chose. */
export async function callDeclaredTool(
  tool: DeclaredTool,
  call: { customer: string; arguments: Record<string, unknown>; key?: string },
): Promise<unknown> {
  const who = `The tool ${tool.name}`;
  const result = await requestJson({
    who,
    url: tool.url,
    token: tool.token,
    headers: call.key ? { "idempotency-key": call.key } : {},
    body: { customer: call.customer, arguments: call.arguments },
    schema: z.unknown(),
  });
  if (JSON.stringify(result).length > MAX_RESULT_CHARACTERS) {
    throw badAnswer(`${who} gave a result of more than ${MAX_RESULT_CHARACTERS} characters.`);
  }
  return result;
}
