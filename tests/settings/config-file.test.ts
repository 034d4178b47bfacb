import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { readEnvironment } from "../../shared/environment.ts";
import { loadConfigFile } from "../../shared/settings/load-config-file.ts";
import { temporaryFolder } from "../support/programs.ts";

const folder = temporaryFolder("config");
afterAll(() => rmSync(folder, { recursive: true }));

function load(text: string, variables = {}) {
  writeFileSync(join(folder, "settings.yaml"), text);
  return loadConfigFile(join(folder, "settings.yaml"), variables);
}

const FILE = `threshold: 0.9
mailboxes:
  - address: Support@Example.test
    mode: auto
    imap: { host: 127.0.0.1, port: "\${PORT}", tls: none, password: "\${PASSWORD}" }
    smtp: { host: 127.0.0.1, port: 1025, tls: none }
knowledge: { path: articles/ }
classifier: { encoder: none }
`;
const VARIABLES = { PORT: "1143", PASSWORD: 'a: "b" #$&${PORT}' };

test("variables are read as text, and paths are relative to the file", () => {
  const { settings, sections } = load(FILE, VARIABLES);
  expect(settings.mailboxes[0]).toMatchObject({
    address: "support@example.test",
    imap: { port: 1143, password: VARIABLES.PASSWORD },
  });
  expect(settings.knowledge.path).toBe(join(folder, "articles"));
  expect(Object.keys(sections)).toEqual(["threshold", "mailboxes", "knowledge", "classifier"]);
});

test("a file saved on Windows gives the same settings", () => {
  expect(load(`\ufeff${FILE.replaceAll("\n", "\r\n")}`, VARIABLES)).toEqual(load(FILE, VARIABLES));
});

test("one message lists every mistake by its path", () => {
  const wrong = `${FILE.replace("0.9", "85").replace("    mode: auto\n", "")}treshold: 1\n`;
  expect(() => load(wrong, { PASSWORD: "x" })).toThrow(
    /4 mistakes.*\n {2}mailboxes\[0\]\.imap\.port: the variable PORT is not set\n {2}threshold: .*\n {2}mailboxes\[0\]\.mode: choose shadow, review or auto\n {2}treshold: is not a setting$/,
  );
});

test("broken YAML is reported by line, without quoting the file", () => {
  expect(() => load('a: 1\npassword: "hunter2\n  b: [')).toThrow(/^(?!.*hunter2).*not valid YAML.*line \d/s);
});

test("a starter category needs only what differs, and `other` cannot be left out", () => {
  const { categories } = load("categories:\n  - { id: refund, mode: review }").settings;
  expect(categories).toMatchObject([{ id: "refund", mode: "review", team: "billing" }, { id: "other" }]);
});

test("bad environment variables are named together, and empty ones are unset", () => {
  expect(() => readEnvironment({ DATABASE_URL: "mysql://x", TRIAGEDESK_PORT: "http" })).toThrow(
    /DATABASE_URL.*\n.*TRIAGEDESK_PORT/,
  );
  expect(readEnvironment({ OPENAI_API_KEY: "", DATABASE_URL: "" })).toMatchObject({
    model: null,
    databaseUrl: undefined,
    host: "127.0.0.1",
  });
});
