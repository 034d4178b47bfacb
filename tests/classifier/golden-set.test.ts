import { expect, test } from "vitest";
import { mark, readGoldenSet } from "../../bench/golden/golden-set.ts";
import { categoryExamples } from "../../shared/categories/category-examples.ts";
import type { DryRunResult } from "../../shared/pipeline/dry-run.ts";
import { parseSettings } from "../../shared/settings/settings.ts";

const settings = parseSettings({});
const golden = readGoldenSet();

test("the golden set has a hundred messages, covers every category, and repeats no example", () => {
  expect(new Set(golden.map(({ text }) => text)).size).toBeGreaterThanOrEqual(100);
  expect(new Set(golden.flatMap(({ categories }) => categories))).toEqual(
    new Set(settings.categories.map(({ id }) => id)),
  );
  const examples = new Set(categoryExamples(settings).map(({ text }) => text));
  expect(golden.filter(({ text }) => examples.has(text))).toEqual([]);
});

test.each([
  ["send", "lookup_order", "It is TRACK1.", { completed: true, process: true, wrong: false }],
  ["send", "lookup_order", "It is on its way.", { completed: false, process: true, wrong: true }],
  ["send", "search_articles", "It is TRACK1.", { completed: false, process: false, wrong: true }],
  ["review", "lookup_order", "It is TRACK1.", { completed: false, intervened: true, wrong: false }],
])("an order query that ends in %s after %s with %j is marked %j", (outcome, tool, text, marks) => {
  const expected = {
    ...golden[0]!,
    categories: ["order_status"],
    tools: ["lookup_order"],
    outcome: "send" as const,
    replyHas: "TRACK1",
  };
  const result = {
    outcome,
    classification: { category: "order_status" },
    routing: { tools: [tool], finding: { kind: "order" } },
    draft: { text },
  };
  expect(mark(expected, result as DryRunResult)).toMatchObject(marks);
});
