import { beforeEach, expect, test } from "vitest";
import { admitExamples } from "../../services/classifier/learning/admit-examples.ts";
import { rememberTraining } from "../../services/classifier/learning/remember-training.ts";
import { replayChange } from "../../services/classifier/learning/replay-change.ts";
import { learnExample } from "../../shared/tickets/learn-example.ts";
import { useRuntime } from "../support/runtime.ts";
import { messagesAbout, SMALL_CATEGORIES } from "./small-desk.ts";

const runtime = useRuntime();
const bugs = messagesAbout("bug", 135, "labelled");
const misfiled = bugs.slice(15);
const train = rememberTraining(() => ({ encoder: null, inline: true }));
const admit = () => admitExamples(runtime.db, runtime.settings.current().settings, train);
const statuses = () =>
  runtime.db.query("SELECT category, status, count(*) FROM examples GROUP BY 1, 2 ORDER BY 1, 2");

async function teach(texts: string[], category: string) {
  for (const text of texts)
    await learnExample(runtime.db, {
      text,
      category,
      source: "correction",
      createdBy: "ada",
      customer: null,
    });
}

beforeEach(async () => {
  await runtime.configure({ categories: SMALL_CATEGORIES });
  await teach(bugs.slice(0, 15), "bug");
  await admit();
});

test("judgements that do no harm are put into use", async () => {
  await teach(messagesAbout("feature_request", 10, "new"), "feature_request");
  await admit();
  expect(await statuses()).toEqual([
    { category: "bug", status: "active", count: 15 },
    { category: "feature_request", status: "active", count: 10 },
  ]);
});

test("judgements that spoil the labelled mail are held with a notice, and those beside them are not", async () => {
  await teach(misfiled, "feature_request");
  await teach(messagesAbout("other", 3, "sound"), "other");
  await admit();
  await admit();
  expect(await statuses()).toEqual([
    { category: "bug", status: "active", count: 15 },
    { category: "feature_request", status: "held", count: 120 },
    { category: "other", status: "active", count: 3 },
  ]);
  expect(await runtime.db.query("SELECT type FROM notices")).toEqual([{ type: "learning.held" }]);
});

test("a replay shows what a change makes worse and saves nothing", async () => {
  const { version } = await runtime.settings.fresh();
  const categories = SMALL_CATEGORIES.map((each) =>
    each.id === "other" ? { ...each, examples: misfiled } : each,
  );
  const replay = await replayChange(runtime, { sections: { categories }, useModel: false });
  expect(replay).toMatchObject({ messages: 15, before: { right: 15 }, better: [] });
  expect(replay.after.right).toBeLessThan(8);
  expect(replay.worse[0]).toMatchObject({
    label: "bug",
    before: { category: "bug" },
    after: { category: "other" },
  });
  expect((await runtime.settings.fresh()).version).toBe(version);
});

test("a replay never scores a message with a model that learned from it, nor credits a change with later learning", async () => {
  // Only remembering this very message could put it in its category.
  await teach(["weather recipe football zebra"], "bug");
  await runtime.db.query("UPDATE examples SET status = 'active'");
  // The examples change as soon as the replay has read what was learned.
  const query: typeof runtime.db.query = async <Row>(sql: string, parameters?: unknown[]) => {
    const rows = await runtime.db.query<Row>(sql, parameters);
    if (sql.includes("status = 'active'")) await runtime.db.query("UPDATE examples SET category = 'other'");
    return rows;
  };
  const unchanged = await replayChange(
    { ...runtime, db: { ...runtime.db, query } },
    { sections: {}, useModel: false },
  );
  expect(unchanged).toMatchObject({ messages: 16, before: { right: 15 }, better: [], worse: [] });
});
