import { setImmediate as yieldTurn } from "node:timers/promises";
import { articlesVersion, listArticles } from "../../../shared/articles/article-store.ts";
import { folderVersion, readArticleFolder } from "../../../shared/articles/read-folder.ts";
import { splitArticle } from "../../../shared/articles/split-article.ts";
import type { Database } from "../../../shared/database/database.ts";
import type { Environment } from "../../../shared/environment.ts";
import { reportHealth } from "../../../shared/health.ts";
import type { Log } from "../../../shared/log.ts";
import type { Inquiry } from "../../../shared/pipeline/inquiry.ts";
import type { Stoppable } from "../../../shared/repeat.ts";
import type { Settings } from "../../../shared/settings/settings.ts";
import { choosePassage, type Found } from "./choose-passage.ts";
import { openEmbeddings } from "./embed-passages.ts";
import { passagesOf, type Passage } from "./passages.ts";
import { addToIndex, rankPassages, type Index } from "./rank-passages.ts";
import { readQuestion } from "./read-question.ts";

const FRESH_MS = 2000;
const MAX_PROBLEMS_SHOWN = 5;

export interface Articles extends Stoppable {
  search(message: Pick<Inquiry, "subject" | "text">, language: string, settings: Settings): Promise<Found>;
  /** Looks for changes now. Embedding follows in the background. Gives why files were left out. */
  refresh(settings: Settings): Promise<string[]>;
  /** The same, and waits for the embeddings too, so that a dry run is repeatable. */
  ready(settings: Settings): Promise<string[]>;
}

interface Shelf {
  version: string;
  passages: Passage[];
  index: Index;
  problems: string[];
}

/** The knowledge folder's articles and, given a database, the console's. Nothing is read until it is needed. */
export function openArticles({ env, db, log }: { env: Environment; db?: Database; log?: Log }): Articles {
  const embeddings = openEmbeddings(env, log);
  let shelf: Shelf | null = null;
  let latest: { key: string; freshUntil: number; shelf: Promise<Shelf> } | null = null;

  async function read({ knowledge, classifier }: Settings): Promise<Shelf> {
    const version = (await folderVersion(knowledge)) + (db ? await articlesVersion(db) : "");
    if (shelf?.version !== version) {
      const { articles, problems } = await readArticleFolder(knowledge);
      const written = (db ? await listArticles(db) : []).map(({ title, body, url }) => ({
        title,
        url,
        sections: splitArticle(body, "markdown", url).sections,
      }));
      const index: Index = { entries: [], counts: new Map() };
      for (const article of [...articles, ...written]) {
        for (const passage of passagesOf(article)) addToIndex(index, passage);
        // Leases must be renewed while a large folder is indexed.
        await yieldTurn();
      }
      for (const problem of problems) log?.warn(problem);
      if (db) {
        await reportHealth(db, "articles", problems.slice(0, MAX_PROBLEMS_SHOWN).join(" ") || null);
      }
      shelf = { version, passages: index.entries.map(({ passage }) => passage), index, problems };
    }
    embeddings.follow(classifier.encoder, shelf.passages);
    return shelf;
  }

  function current(settings: Settings, force: boolean): Promise<Shelf> {
    const key = JSON.stringify([settings.knowledge, settings.classifier.encoder]);
    if (!force && latest?.key === key && Date.now() < latest.freshUntil) return latest.shelf;
    const next = { key, freshUntil: Infinity, shelf: idle().then(() => read(settings)) };
    next.shelf.then(
      () => (next.freshUntil = Date.now() + FRESH_MS),
      () => (next.freshUntil = 0),
    );
    latest = next;
    return next.shelf;
  }

  async function idle(): Promise<void> {
    await Promise.allSettled([latest?.shelf]);
  }

  return {
    async search(message, language, settings) {
      const { index } = await current(settings, false);
      const question = readQuestion(message);
      const matches = rankPassages(index, question, language, await embeddings.compare(question.asked));
      return choosePassage(matches, question, language);
    },
    refresh: async (settings) => (await current(settings, true)).problems,
    async ready(settings) {
      const { problems } = await current(settings, true);
      await embeddings.settled();
      return problems;
    },
    async stop() {
      await idle();
      embeddings.stop();
    },
  };
}
