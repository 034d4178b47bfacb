// How often an article goes out by itself, rightly and wrongly, with no language model.
// npx tsx bench/articles.ts [--set shop|notes-app|meal-kits] [--encoder NAME|none] [--unanswered FILE] [--list]
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { z } from "zod";
import { openArticles } from "../services/responder/articles/open-articles.ts";
import { headingOf } from "../services/responder/articles/passages.ts";
import { DEFAULT_ENCODER, loadEncoder } from "../shared/encoder/load-encoder.ts";
import { readEnvironment } from "../shared/environment.ts";
import { parseSettings } from "../shared/settings/settings.ts";
import { detectLanguage } from "../shared/text/detect-language.ts";

// The rules were tuned on the first two. Look only at the totals of the last, or it stops being a test.
const SETS = ["shop", "notes-app", "meal-kits"] as const;
/** `heading` is that of the passage that answers it, or null when none does. */
const rowSchema = z.object({
  subject: z.string().default(""),
  text: z.string(),
  heading: z.string().nullable().default(null),
});

const { values } = parseArgs({
  options: {
    set: { type: "string", default: "meal-kits" },
    encoder: { type: "string", default: "none" },
    unanswered: { type: "string" },
    list: { type: "boolean", default: false },
  },
});
const set = z.enum(SETS).parse(values.set);
const beside = (path: string): string => fileURLToPath(new URL(path, import.meta.url));
const rows = readFileSync(values.unanswered ?? beside(`articles/${set}.jsonl`), "utf8")
  .trim()
  .split("\n")
  .map((line) => rowSchema.parse(JSON.parse(line)));

const env = readEnvironment();
const { encoder } = values;
// The search carries on without an encoder that fails to load, which would pass for a measurement of it.
if (encoder !== "none") await loadEncoder(encoder === "default" ? DEFAULT_ENCODER : encoder, env);
const settings = parseSettings({
  knowledge: { path: beside(set === "shop" ? "../demo/articles" : `articles/${set}`) },
  classifier: { encoder },
});
const articles = openArticles({ env });
await articles.ready(settings);

const tallies: Record<string, Record<string, number>> = {};
for (const { subject, text, heading } of rows) {
  const language = detectLanguage(text);
  const { best, strong, relevant } = await articles.search({ subject, text }, language, settings);
  const right = best !== null && headingOf(best) === heading;
  const counts = {
    answerable: heading !== null,
    "sent right": strong && right,
    "sent another": strong && !right && heading !== null,
    "drafted right": right,
    "offered to a model": relevant.some((passage) => headingOf(passage) === heading),
    unanswered: heading === null,
    "sent anyway": strong && heading === null,
  };
  for (const group of ["all", language, subject === "" ? "bare questions" : "whole mails"]) {
    const tally = (tallies[group] ??= {});
    for (const [name, counted] of Object.entries(counts)) tally[name] = (tally[name] ?? 0) + Number(counted);
  }
  if (values.list && best && strong && !right) console.log(`Wrong: ${text} -> ${headingOf(best)}`);
  if (values.list && heading !== null && !strong) console.log(`Held: ${text}`);
}
console.table(tallies);
await articles.stop();
