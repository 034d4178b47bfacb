import type { z } from "zod";
import type { Trace } from "../pipeline/trace.ts";

export interface Prompt {
  /** Names the call on the ticket and names its schema: "classify", "route", "draft", "review". */
  purpose: string;
  /** Our own words. Keep them the same from call to call, so that the provider can cache them. */
  instructions: string;
  /**
   * Everything that we did not write, by snake_case name. Each value is redacted and fenced as data. Other
   * customers' mail goes under `similar_examples`, which the trace leaves out.
   */
  data: Record<string, unknown>;
  maxOutputTokens?: number;
}

export type FailureKind =
  | "invalid_output"
  | "unknown_tool"
  | "refusal"
  | "truncated"
  | "timeout"
  | "rate_limited"
  | "unavailable"
  | "billing"
  | "rejected"
  | "budget";

export interface ModelFailure {
  ok: false;
  kind: FailureKind;
  /** A sentence for an agent or operator. */
  reason: string;
}

export interface TokenLogprob {
  token: string;
  logprob: number;
}

export type StructuredResult<T> = { ok: true; value: T; logprobs: TokenLogprob[] | null } | ModelFailure;

export interface ModelFunction {
  name: string;
  description: string;
  /** A zod object, or a JSON Schema. Arguments are validated against either. */
  parameters: z.ZodType | Record<string, unknown>;
}

export interface FunctionCall {
  id: string;
  name: string;
  arguments: Record<string, unknown>;
}

export interface FunctionPrompt extends Prompt {
  functions: ModelFunction[];
  /** Calls made so far, each with what it returned. */
  steps?: { call: FunctionCall; result: unknown }[];
}

/** `calls` is empty when the model answered in words, which means that it has no further step. */
export type FunctionResult = { ok: true; calls: FunctionCall[]; text: string } | ModelFailure;

/** A failure of the provider or of its answer is a return value. */
export interface LanguageModel {
  name: string;
  structured<T>(
    prompt: Prompt & { schema: z.ZodType<T>; logprobs?: boolean },
    trace: Trace,
  ): Promise<StructuredResult<T>>;
  callFunctions(prompt: FunctionPrompt, trace: Trace): Promise<FunctionResult>;
}

export function failure(kind: FailureKind, reason: string): ModelFailure {
  return { ok: false, kind, reason };
}
