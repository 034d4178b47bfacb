import type { Reason } from "../../shared/pipeline/decision.ts";
import type { Inquiry } from "../../shared/pipeline/inquiry.ts";
import type { Passage } from "./articles/passages.ts";
import type { Body } from "./body.ts";
import type { Wording } from "./wording.ts";

/** Quotes a passage word for word. */
export function draftFromArticle(
  passage: Passage,
  strong: boolean,
  { history }: Inquiry,
  wording: Wording,
): Body {
  const { title, headings, text, url } = passage;
  // Without its headings, "Yes, free of charge" or a rule for one country would mislead.
  const quoted = wording.say("article", { title, passage: [headings.join(" > "), text].join("\n").trim() });
  const concerns: Reason[] = [];
  if (!strong) {
    concerns.push({ code: "weak_match", text: `The article "${title}" may not answer this question.` });
  } else if (history.some((earlier) => earlier.author === "team")) {
    concerns.push({
      code: "follow_up",
      text: "This follows an earlier reply, which a quoted article cannot take into account.",
    });
  }
  return {
    text: quoted,
    citations: url ? wording.say("article_link", { link: url }) : undefined,
    language: wording.language,
    purpose: "answer",
    writtenBy: "article",
    cited: [passage],
    concerns,
  };
}
