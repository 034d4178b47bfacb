import { APIError } from "openai";

/** What this server accepts. It starts hopeful and loses a feature each time the server rejects one. */
export interface Dialect {
  format: "json_schema" | "json_object" | "text";
  logprobs: boolean;
  temperature: boolean;
  /** Reasoning models allow temperature, log-probabilities and functions only at effort "none". */
  effortNone: boolean;
  /** From gpt-5.6, a prefix is read from the cache only at a breakpoint, and by default that follows the mail. */
  cacheBreakpoint: boolean;
  /** DeepSeek thinks unless told not to, and the thinking uses up the token limit. */
  thinkingOff: boolean;
  tokenLimit: "max_completion_tokens" | "max_tokens";
}

export function initialDialect(model: string): Dialect {
  return {
    format: "json_schema",
    logprobs: true,
    temperature: true,
    effortNone: /^gpt-(?:5\.\d|[6-9])/.test(model),
    cacheBreakpoint: /^gpt-(?:5\.[6-9]|[6-9])/.test(model),
    thinkingOff: model.startsWith("deepseek-"),
    tokenLimit: "max_completion_tokens",
  };
}

/** The dialect to try after a rejected request, or null when the rejection names no feature that we sent. */
export function plainerDialect(dialect: Dialect, sent: object, error: unknown): Dialect | null {
  if (!(error instanceof APIError) || ![400, 422, 500, 501].includes(error.status as number)) return null;
  // Compatible servers share no error codes, so the field's name in the message is all there is to go on.
  const complaint = `${error.param ?? ""} ${error.message}`;
  const names = (field: string, pattern = new RegExp(field, "i")): boolean =>
    field in sent && pattern.test(complaint);

  if (names("logprobs")) return { ...dialect, logprobs: false };
  if (names("temperature")) return { ...dialect, temperature: false };
  if (names("reasoning_effort", /reasoning.effort/i)) return { ...dialect, effortNone: false };
  if (names("prompt_cache_options", /prompt.cache/i)) return { ...dialect, cacheBreakpoint: false };
  if (names("thinking")) return { ...dialect, thinkingOff: false };
  if (names("max_completion_tokens", /^(?!.*(?:too large|context|reached)).*max_completion_tokens/is)) {
    return { ...dialect, tokenLimit: "max_tokens" };
  }
  if (names("response_format", /response.format|json.schema|json.object|structured output/i)) {
    return { ...dialect, format: dialect.format === "json_schema" ? "json_object" : "text" };
  }
  return null;
}
