import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Readable } from "node:stream";
import { Command } from "commander";
import fc from "fast-check";
import { afterAll, expect, onTestFinished, test, vi } from "vitest";
import { addInspectCommand } from "../../cli/inspect.ts";
import { readMail } from "../../shared/mail/read-mail.ts";
import { readMailFiles } from "../../shared/mail/read-mail-files.ts";
import { splitMailbox } from "../../shared/mail/split-mailbox.ts";
import { message } from "./message.ts";

const folder = mkdtempSync(join(tmpdir(), "triagedesk-mail-"));
afterAll(() => rmSync(folder, { recursive: true }));

function save(name: string, content: string | Buffer) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

async function textsIn(path: string) {
  const texts = [];
  for await (const { raw } of readMailFiles([path])) texts.push((await readMail(raw)).text);
  return texts;
}

async function inspect(...words: string[]) {
  const printed = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    const spy = vi
      .spyOn(process[name], "write")
      .mockImplementation((text) => Boolean((printed[name] += String(text))));
    onTestFinished(() => spy.mockRestore());
  }
  const program = new Command();
  addInspectCommand(program);
  await program.parseAsync(["inspect", ...words], { from: "user" });
  const { exitCode } = process;
  process.exitCode = undefined;
  return { ...printed, exitCode };
}

test.each([
  "From ann@example.com Mon May  5 10:00:00 2025\n",
  "From 1831234567890@xxx Mon May 05 10:00:00 +0000 2025\r\n",
  "From - Mon May 05 10:00:00 2025\r\n",
  "From \r\n",
  "From ann@example.com\n",
])("an mbox with the separator %j is split, whatever its name", async (separator) => {
  const bodies = ["One.\n>From here on.", "Two.\n\nFrom 10:00 on I am home.\nPhone: 1", "Three."];
  const path = save(
    "Inbox",
    bodies.map((body) => `${separator}${message({}, body).toString()}\n\n`).join(""),
  );
  expect(await textsIn(path)).toEqual(["One.\nFrom here on.", bodies[1], "Three."]);
});

test("an mbox with carriage returns alone is split too", async () => {
  const mbox = ["One.", "Two."].map((body) => `From - Mon May 05 10:00:00 2025\rSubject: a\r\r${body}\r\r`);
  expect(await textsIn(save("Eudora.mbx", mbox.join("")))).toEqual(["One.", "Two."]);
});

test("an mbox gives the same bytes however it is cut into chunks", async () => {
  const body = fc.array(fc.constantFrom("From me\n", ">From you\n", "\n", "\xe9\n", `${"a".repeat(700)}\n`));
  const property = fc.asyncProperty(
    fc.array(body, { minLength: 1 }),
    fc.integer({ min: 7, max: 3000 }),
    async (bodies, size) => {
      const messages = bodies.map((lines) => `Subject: a\n\n${lines.join("")}end\n`);
      const escaped = messages.map(
        (text) => `From - Mon May 05 10:00:00 2025\n${text.replace(/^>*From /gm, ">$&")}\n`,
      );
      const bytes = Buffer.from(escaped.join(""), "latin1");
      const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
        bytes.subarray(n * size, (n + 1) * size),
      );
      const found = [];
      for await (const raw of splitMailbox(Readable.from(chunks))) found.push(raw.toString("latin1"));
      expect(found).toEqual(messages);
    },
  );
  await fc.assert(property, { seed: 3 });
});

test("a message saved with a byte order mark or a leading empty line reads the same", async () => {
  for (const start of ["\ufeff", "\r\n"]) {
    expect((await readMail(Buffer.from(start + message({}).toString()))).customer).toBe("ann@example.com");
  }
});

test("a message with carriage returns alone reads the same", async () => {
  const path = save("mac.eml", message({}).toString().replaceAll("\n", ""));
  expect(await textsIn(path)).toEqual(["Where is my lamp?"]);
});

test("a file that is not mail is refused with the cause", async () => {
  await expect(textsIn(folder)).rejects.toThrow("it is a folder");
  await expect(textsIn(save("empty.eml", ""))).rejects.toThrow("it is empty");
  await expect(textsIn(save("a.msg", Buffer.from("d0cf11e0", "hex")))).rejects.toThrow("Outlook .msg");
});

test("inspect prints a line for each message, and goes on past a missing file", async () => {
  const file = save("a.eml", message({}));
  const { stdout, stderr, exitCode } = await inspect(file, join(folder, "gone.eml"), file, "--json");
  const text = "Where is my lamp?";
  const line = {
    file,
    from: "ann@example.com",
    customer: "ann@example.com",
    subject: "My lamp",
    text,
    fullText: text,
    kind: "human",
    attachments: [],
    problems: [],
  };
  expect(
    stdout
      .trim()
      .split("\n")
      .map((row) => JSON.parse(row)),
  ).toMatchObject([line, line]);
  expect(stderr).toContain("gone.eml: there is no such file");
  expect(exitCode).toBe(1);
});

test("inspect reads with the team's settings, and keeps escape sequences from the terminal", async () => {
  const config = save("settings.yaml", "staff: [bob@example.net]\n");
  const body = "\x1b[2JYours.\n\nBegin forwarded message:\nFrom: ann@example.com\n\nBroken.";
  const { stdout } = await inspect(
    save("b.eml", message({ From: "bob@example.net" }, body)),
    "--config",
    config,
  );
  expect(stdout).toMatch(/Customer +ann@example.com/);
  expect(stdout).not.toContain("\x1b");
});
