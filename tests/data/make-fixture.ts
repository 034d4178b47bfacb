// Writes the fixture of a data format: npx tsx tests/data/make-fixture.ts format-1
// Once that format is released, its fixture never changes.
import { writeFileSync } from "node:fs";
import { Readable } from "node:stream";
import { SAMPLE_MESSAGES } from "../../demo/sample-messages.ts";
import { startSamples } from "../../demo/start-samples.ts";
import { hashPassword } from "../../services/console/access/credentials.ts";
import { insertUser } from "../../services/console/access/users.ts";
import { importMail } from "../../shared/backtest/import-mail.ts";
import { labelMessage } from "../../shared/backtest/labels.ts";
import { loadSecretKey } from "../../shared/secrets.ts";
import { aRawMail } from "../support/builders.ts";
import { startTestProduct } from "../support/product.ts";
import { until } from "../support/programs.ts";
import { backUp, pack, unpack } from "./record.ts";

const name = process.argv[2];
if (!name) throw new Error("Name the fixture, such as format-1");

const samples = await startSamples();
const { knowledge: _, ...settings } = samples.settings;
const product = await startTestProduct({
  settings: { ...settings, replies: { undoSeconds: 0 }, audits: { share: 1 } },
});
const { db, env } = product.runtime;
const exists = async (from: string) => (await db.query(`SELECT FROM ${from}`)).length > 0;
await until("the first sync", () => exists("folder_cursors WHERE folder = 'INBOX'"));

const passwordHash = await hashPassword("correct horse battery");
await insertUser(db, { email: "ada@example.test", name: "Ada", role: "admin", teams: [], passwordHash });
await product.api("/tokens", { name: "Metrics", role: "agent" });
await product.api("/saved-replies", { title: "Sorry", text: "We are sorry for the wait." });
await product.api("/articles", { title: "Warranty", body: "Every product has a two-year warranty." });

const ids: Record<string, number> = {};
for (const customer of ["ana", "wang", "ben", "chloe", "tanaka", "lena", "tom", "kofi"]) {
  const message = SAMPLE_MESSAGES.find(({ from }) => from === `${customer}@example.com`)!;
  await samples.mailbox.deliver(message);
  ids[customer] = (await product.settled(message.subject)).id;
}
await product.api(`/tickets/${ids.lena}/recategorise`, { category: "product_question" });
await product.settled("Quick one");
await product.api(`/tickets/${ids.lena}/approve`, {
  text: "Yes, that is still fine.",
  attachments: [{ filename: "terms.bin", content: Buffer.from([0, 255, 10]).toString("base64") }],
});
await product.settled("Quick one");
await product.api("/customers/erase", { address: "kofi@example.com" });

const request = { file: "past.mbox", useModel: false, createdBy: "ada@example.test" };
const past = Readable.from([{ raw: aRawMail({ from: "dev@example.com", text: "Has order 1004 shipped?" }) }]);
await importMail(db, product.runtime.settings.current().settings, request, past);
await until("the backtest", () => exists("backtests WHERE phase = 'done'"));
await labelMessage(db, 1, "order_status", "ada@example.test");
await until("the audits", () => exists("audits"));
await until("the search index", async () => !(await exists("ticket_changes")));

// A lease names the machine that held it.
const lines = unpack(await backUp(db, loadSecretKey(env))).filter(({ table }) => table !== "mailbox_leases");
lines.at(-1).totalRows = lines.flatMap(({ rows = [] }) => rows).length;
writeFileSync(new URL(`fixtures/${name}.backup`, import.meta.url), pack(lines));
await product.stop();
await samples.stop();
