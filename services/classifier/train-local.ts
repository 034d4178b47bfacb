import { categoryExamples } from "../../shared/categories/category-examples.ts";
import type { Queryable } from "../../shared/database/database.ts";
import { findCategory, type Settings } from "../../shared/settings/settings.ts";
import {
  type Example,
  type LocalClassifier,
  trainClassifier,
  type TrainingOptions,
} from "./local/train-classifier.ts";
import { stripCourtesies } from "./strip-courtesies.ts";

/** People's judgements that are in use. The classifier's own guesses are never stored as examples. */
export function loadLearnedExamples(db: Queryable): Promise<Example[]> {
  return db.query<Example>(
    "SELECT text, category AS label, traffic FROM examples WHERE status = 'active' ORDER BY id",
  );
}

/** Trains on the settings' examples and the learned ones, each read as a message would be. */
export function trainLocal(
  settings: Settings,
  learned: Example[],
  options: TrainingOptions,
): Promise<LocalClassifier> {
  const judged = asRead(learned.filter(({ label }) => findCategory(settings, label)));
  const overruled = new Set(judged.map(({ text }) => text));
  const given = asRead(categoryExamples(settings)).filter(({ text }) => !overruled.has(text));
  // A category with no example yet is known by its description.
  const labels = new Set([...given, ...judged].map(({ label }) => label));
  const described = settings.categories
    .filter(({ id }) => !labels.has(id))
    .map(({ id, description }) => ({ text: description, label: id }));
  // Only a model of the starter examples is kept on disk, since erasure could not reach into another.
  const isStarter =
    learned.length === 0 && settings.categories.every(({ examples }) => examples.length === 0);
  const cacheDir = isStarter ? options.cacheDir : undefined;
  return trainClassifier([...given, ...described, ...judged], { ...options, cacheDir });
}

function asRead(examples: Example[]): Example[] {
  return examples.map((example) => ({ ...example, text: stripCourtesies(example.text).join(" ") }));
}
