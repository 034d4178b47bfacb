import type { Section } from "../../../shared/articles/split-article.ts";
import { detectLanguage } from "../../../shared/text/detect-language.ts";
import { sentencesOf } from "../sentences.ts";

const MAX_PASSAGE_CHARS = 1500;

/** The part of an article under one heading. */
export interface Passage {
  title: string;
  /** From the outermost heading to its own. Empty for the text before the first. */
  headings: string[];
  text: string;
  url: string | null;
  language: string;
  /** False when the section was too long and this is one piece of it. */
  whole: boolean;
}

export function passagesOf({
  title,
  url,
  sections,
}: {
  title: string;
  url: string | null;
  sections: Section[];
}): Passage[] {
  const usual = detectLanguage(sections.map(({ text }) => text).join("\n"));
  return sections.flatMap(({ headings, text }) => {
    const own = detectLanguage(`${headings.join("\n")}\n${text}`);
    const pieces = cut(text);
    return pieces.map((piece) => ({
      title,
      headings,
      text: piece,
      url,
      language: own === "und" ? usual : own,
      whole: pieces.length === 1,
    }));
  });
}

export function headingOf({ title, headings }: Passage): string {
  return headings.at(-1) ?? title;
}

function cut(text: string): string[] {
  const pieces: string[] = [];
  let from = 0;
  for (const { start, end } of sentencesOf(text)) {
    if (end - from <= MAX_PASSAGE_CHARS) continue;
    if (start > from) pieces.push(text.slice(from, start));
    for (from = start; end - from > MAX_PASSAGE_CHARS; from += MAX_PASSAGE_CHARS) {
      pieces.push(text.slice(from, from + MAX_PASSAGE_CHARS));
    }
  }
  return [...pieces, text.slice(from)].map((piece) => piece.trim().toWellFormed()).filter(Boolean);
}
