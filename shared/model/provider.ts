import { setTimeout as sleep } from "node:timers/promises";
import OpenAI from "openai";
import type { ChatCompletionCreateParamsNonStreaming } from "openai/resources/chat/completions";
import { z } from "zod";
import { type Dialect, initialDialect, plainerDialect } from "./dialect.ts";
import { explainError, type ProviderError } from "./explain-error.ts";
import { failure, type ModelFailure } from "./language-model.ts";

const RETRIES = 2;
const RETRY_DELAY_MS = 400;
const MAX_RETRY_DELAY_MS = 5_000;
const FIRST_REST_MS = 15_000;
const LONGEST_REST_MS = 300_000;

export type ChatRequest = Omit<ChatCompletionCreateParamsNonStreaming, "model">;

const tokenCount = z.int().nonnegative();
const choiceSchema = z.object({
  finish_reason: z.string().nullish(),
  message: z.object({
    content: z.string().nullish(),
    refusal: z.string().nullish(),
    tool_calls: z
      .array(
        z.object({
          id: z.string().nullish(),
          function: z.object({ name: z.string(), arguments: z.string() }),
        }),
      )
      .nullish(),
  }),
  logprobs: z
    .object({ content: z.array(z.object({ token: z.string(), logprob: z.number() })) })
    .nullable()
    .catch(null),
});
const completionSchema = z.object({
  choices: z.tuple([choiceSchema], z.unknown()),
  usage: z
    .object({
      prompt_tokens: tokenCount,
      completion_tokens: tokenCount,
      prompt_tokens_details: z
        .object({ cached_tokens: tokenCount.nullish(), cache_write_tokens: tokenCount.nullish() })
        .nullish(),
    })
    .nullable()
    .catch(null),
});

export type Choice = z.infer<typeof choiceSchema>;
export type Completion = z.infer<typeof completionSchema>;

export interface ProviderOptions {
  model: string;
  apiKey?: string | undefined;
  baseUrl?: string | undefined;
  now(): Date;
  retryDelayMs?: number | undefined;
}

export interface Provider {
  complete(
    purpose: string,
    build: (dialect: Dialect) => ChatRequest,
    timeoutMs: number,
  ): Promise<{ ok: true; completion: Completion } | ModelFailure>;
  /** Why the provider is being left alone, or null when its last answer was sound. */
  outage(): ModelFailure | null;
}

/** One server, with what has been learned of it: the features that it accepts and whether it is down. */
export function connectProvider(options: ProviderOptions): Provider {
  const client = new OpenAI({
    // Self-hosted servers need no key, but the SDK insists on one.
    apiKey: options.apiKey ?? "none",
    baseURL: options.baseUrl ?? null,
    // The SDK would retry billing errors and sleep out any Retry-After.
    maxRetries: 0,
    logLevel: "off",
  });
  let dialect = initialDialect(options.model);
  let outage: { failure: ModelFailure; restMs: number; until: number } | null = null;

  async function attempt(
    purpose: string,
    build: (dialect: Dialect) => ChatRequest,
    timeoutMs: number,
  ): Promise<Completion | ProviderError> {
    const used = dialect;
    const request = build(used);
    // The SDK's own timeout ends when the headers arrive; a signal covers the body too.
    const signal = AbortSignal.timeout(timeoutMs);
    try {
      const answer: unknown = await client.chat.completions.create(
        { model: options.model, ...request },
        { signal, headers: { "X-Triagedesk-Purpose": purpose } },
      );
      const reason =
        "The language model's server did not answer with a chat completion. Check OPENAI_BASE_URL.";
      return (
        completionSchema.safeParse(answer).data ?? {
          scope: "passing",
          failure: failure("unavailable", reason),
        }
      );
    } catch (error) {
      const plainer = plainerDialect(used, request, error);
      if (!plainer) return explainError(error, signal.aborted);
      if (dialect === used) dialect = plainer;
      return attempt(purpose, build, timeoutMs);
    }
  }

  function rest(error: ProviderError): void {
    const now = options.now().getTime();
    const longer = outage ? outage.restMs * 2 : FIRST_REST_MS;
    const wanted = error.scope === "lasting" ? LONGEST_REST_MS : Math.max(longer, error.retryAfterMs ?? 0);
    const restMs = Math.min(wanted, LONGEST_REST_MS);
    outage = { failure: error.failure, restMs, until: now + restMs };
  }

  return {
    outage: () => outage?.failure ?? null,
    async complete(purpose, build, timeoutMs) {
      if (outage && options.now().getTime() < outage.until) return outage.failure;
      const outageAtStart = outage;
      for (let retry = 0; ; retry++) {
        const result = await attempt(purpose, build, timeoutMs);
        if ("choices" in result) {
          outage = null;
          return { ok: true, completion: result };
        }
        if (result.scope === "request") return result.failure;
        const delayMs = result.retryAfterMs ?? (options.retryDelayMs ?? RETRY_DELAY_MS) * 2 ** retry;
        const allowed = outageAtStart ? 0 : result.failure.kind === "timeout" ? 1 : RETRIES;
        if (result.scope === "lasting" || retry >= allowed || delayMs > MAX_RETRY_DELAY_MS) {
          // Calls that fail together are one outage, and lengthen the rest once.
          if (outage === outageAtStart) rest(result);
          return result.failure;
        }
        await sleep(delayMs);
      }
    },
  };
}
