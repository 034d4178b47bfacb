import type { Draft, Reason } from "../../shared/pipeline/decision.ts";
import type { Passage } from "./articles/passages.ts";

/** A reply between its greeting and its signature, before it is checked. */
export interface Body extends Pick<Draft, "text" | "language" | "purpose" | "writtenBy" | "concerns"> {
  cited: Passage[];
  /** Lines that name the cited articles. Code writes them, so they need no check. */
  citations?: string;
  /** How to reach a person, where no template says it in this language. */
  notice?: string;
}

export function templateBody(
  text: string,
  language: string,
  purpose: Draft["purpose"],
  concerns: Reason[] = [],
): Body {
  return { text, language, purpose, writtenBy: "template", cited: [], concerns };
}
