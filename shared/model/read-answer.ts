import { z } from "zod";
import {
  failure,
  type FunctionCall,
  type FunctionResult,
  type ModelFailure,
  type ModelFunction,
  type StructuredResult,
} from "./language-model.ts";
import type { Choice } from "./provider.ts";

export function readStructured<T>(choice: Choice, schema: z.ZodType<T>): StructuredResult<T> {
  const stopped = stoppedEarly(choice);
  if (stopped) return stopped;
  // Servers without a JSON mode let the model think aloud first, or wrap its answer in Markdown.
  const content = (choice.message.content ?? "")
    .replace(/^\s*<think>.*?<\/think>/s, "")
    .trim()
    .replace(/^```(?:json)?(.*)```$/s, "$1");
  const parsed = parse(content, schema, "answer");
  return parsed.ok ? { ...parsed, logprobs: choice.logprobs?.content ?? null } : parsed;
}

export function readFunctionCalls(choice: Choice, functions: ModelFunction[]): FunctionResult {
  const stopped = stoppedEarly(choice);
  if (stopped) return stopped;
  const calls: FunctionCall[] = [];
  for (const { id, function: called } of choice.message.tool_calls ?? []) {
    const offered = functions.find(({ name }) => name === called.name);
    if (!offered) {
      const name = JSON.stringify(called.name.slice(0, 60));
      return failure("unknown_tool", `The language model asked for a tool that it was not offered: ${name}.`);
    }
    const { name, parameters } = offered;
    const schema = parameters instanceof z.ZodType ? parameters : z.fromJSONSchema(parameters);
    const parsed = parse(called.arguments || "{}", schema.pipe(z.looseObject({})), `call of ${name}`);
    if (!parsed.ok) return parsed;
    calls.push({ id: id || `call_${calls.length}`, name, arguments: parsed.value });
  }
  return { ok: true, calls, text: choice.message.content ?? "" };
}

function stoppedEarly({ message, finish_reason }: Choice): ModelFailure | null {
  if (message.refusal || finish_reason === "content_filter") {
    return failure("refusal", "The language model refused to answer.");
  }
  return finish_reason === "length" ? failure("truncated", "The language model's answer was cut off.") : null;
}

function parse<T>(json: string, schema: z.ZodType<T>, what: string): { ok: true; value: T } | ModelFailure {
  let value: unknown;
  try {
    // PostgreSQL refuses NUL, and whatever a model writes may be stored.
    value = JSON.parse(json, (_key, item: unknown) =>
      typeof item === "string" ? item.replaceAll("\0", "").toWellFormed() : item,
    );
  } catch {
    return failure("invalid_output", `The language model's ${what} was not valid JSON.`);
  }
  const result = schema.safeParse(value);
  if (result.success) return { ok: true, value: result.data };
  const fields = [...new Set(result.error.issues.map(({ path }) => path.join(".") || "its shape"))].join(
    ", ",
  );
  return failure("invalid_output", `The language model's ${what} did not fit the schema (${fields}).`);
}
