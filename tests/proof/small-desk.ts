import { seeded, shuffled } from "../../bench/proof/seeded.ts";
import type { SettingsInput } from "../../shared/settings/settings.ts";

const WORDS = {
  bug: ["crashes", "freezes", "error", "broken", "blank", "screen", "glitch"],
  feature_request: ["suggest", "idea", "wishlist", "proposal", "add", "option", "improve"],
  other: ["weather", "recipe", "football", "holiday", "poem", "garden", "piano"],
};
export type Topic = keyof typeof WORDS;

/** Made-up messages, all different, that a classifier learns in a moment. */
export function messagesAbout(topic: Topic, count: number, seed: string) {
  const random = seeded(seed);
  const texts = new Set<string>();
  while (texts.size < count) texts.add(shuffled(WORDS[topic], random).slice(0, 4).join(" "));
  return [...texts];
}

export const SMALL_CATEGORIES = (Object.keys(WORDS) as Topic[]).map((id) => ({
  id,
  starterExamples: false,
  examples: messagesAbout(id, 8, "given").map((text) => `${text} today`),
})) satisfies SettingsInput["categories"];
