import fc from "fast-check";
import { describe, expect, test } from "vitest";
import {
  MAX_BODY_CHARACTERS,
  MAX_BODY_LINES,
  MAX_HEADER_BYTES,
  MAX_HTML_DEPTH,
  MAX_MESSAGE_BYTES,
  MAX_MESSAGE_LINES,
  MAX_PART_DEPTH,
  MAX_PARTS,
} from "../../shared/mail/limits.ts";
import { readMail } from "../../shared/mail/read-mail.ts";
import { message, read, readParts } from "./message.ts";

const PDF: [string, string] = ['application/pdf; name="bill.pdf"', "%PDF"];
const problem = (words: string) => ({ problems: [expect.stringContaining(words)] });

test.each([
  ["gbk", "cdcbbfee", "退款"],
  ["ks_c_5601-1987", "c8afbad2", "환불"],
  ["ISO-2022-JP", "1b24424a5636621b2842", "返金"],
  ["Shift_JIS", "95d48be0", "返金"],
  ["windows-1252", "8035", "€5"],
])("%s is decoded in the body and in a raw subject", async (charset, hex, words) => {
  const bytes = Buffer.from(hex, "hex");
  const rest = message({ Subject: null, "Content-Type": `text/plain; charset=${charset}` }, bytes);
  const mail = await readMail(Buffer.concat([Buffer.from("Subject: "), bytes, Buffer.from("\r\n"), rest]));
  expect(mail).toMatchObject({ subject: words, text: words, problems: [] });
});

describe("a person is asked to read", () => {
  test("an unknown charset, undecodable bytes and a damaged subject", async () => {
    expect(await read({ "Content-Type": "text/plain; charset=x-martian" })).toMatchObject(
      problem("x-martian"),
    );
    expect(await read({}, Buffer.from("cdcbbfee", "hex"))).toMatchObject(problem("of the text"));
    expect(await read({ Subject: "=?utf-8?Q?=CD=CB?=" })).toMatchObject(problem("of the subject"));
  });

  test.each(["", "Sent from my iPhone", "[image: photo.png]"])("an attachment with only %j", async (text) => {
    expect(await readParts({}, "mixed", [["text/plain", text], PDF])).toMatchObject(problem("attachment"));
  });

  test.each([
    ["application/ms-tnef", "winmail.dat"],
    ["application/pkcs7-mime", "encrypted"],
  ])("a part of type %s", async (type, words) => {
    expect(
      await readParts({}, "mixed", [
        ["text/plain", "Hello."],
        [type, "x"],
      ]),
    ).toMatchObject(problem(words));
  });

  test("a reply with nothing new", async () => {
    expect(await read({ Subject: "Re: Lamp" }, "On 5 May 2025, Acme wrote:\n> Shipped.")).toMatchObject(
      problem("no new words"),
    );
  });

  test("a multipart message whose boundary never comes", async () => {
    const mail = await read({ "Content-Type": "multipart/mixed; boundary=gone" });
    expect(mail.problems[0]).toContain("damaged");
  });
});

test("an attachment beside words is kept, and is no problem", async () => {
  expect(await readParts({}, "mixed", [["text/plain", "My bill."], PDF])).toMatchObject({
    attachments: [
      { filename: "bill.pdf", contentType: "application/pdf", inline: false, content: Buffer.from("%PDF") },
    ],
    problems: [],
  });
});

test.each(["", "Please use an HTML-capable client."])(
  "HTML is read when the text version is %j",
  async (text) => {
    const mail = await readParts({}, "alternative", [
      ["text/plain", text],
      ["text/html", "<h1>Refund</h1>"],
    ]);
    expect(mail).toMatchObject({ text: "Refund", html: expect.stringContaining("<h1>") });
  },
);

test("text and HTML parts in a row are all read", async () => {
  const mail = await readParts({}, "mixed", [["text/html", "<p>One.</p>"], PDF, ["text/plain", "Two."]]);
  expect(mail.text).toBe("One.\nTwo.");
});

test.each([null, "soon", "order 1", "x".repeat(5000), "1 Jan 2099 10:00 +0000"])(
  "an unusable date gives way to the arrival time (%#)",
  async (date) => {
    const receivedAt = new Date("2025-05-05T10:00:00Z");
    expect(await read({ Date: date }, undefined, { receivedAt })).toMatchObject({
      date: receivedAt,
      problems: [],
    });
  },
);

test("references hold every id once, with the parent last", async () => {
  const mail = await read({
    "Message-ID": "d@x",
    References: "<a@x><c@x>,\r\n <b@x>",
    "In-Reply-To": "<c@x> (Bob's mail)",
  });
  expect(mail).toMatchObject({ messageId: "<d@x>", references: ["<a@x>", "<b@x>", "<c@x>"] });
});

describe("past a limit, the headers still tell who wrote", () => {
  const known = { customer: "ann@example.com", subject: "My lamp" };

  test("size", async () => {
    expect(await read({}, Buffer.alloc(MAX_MESSAGE_BYTES, "a"))).toMatchObject({
      ...known,
      ...problem("50 MB"),
    });
  });

  test("parts", async () => {
    const parts = (count: number) =>
      Array.from({ length: count }, (): [string, string] => ["text/plain", "a"]);
    expect((await readParts({}, "mixed", parts(MAX_PARTS - 1))).problems).toEqual([]);
    expect(await readParts({}, "mixed", parts(MAX_PARTS))).toMatchObject({ ...known, ...problem("parts") });
  });

  test("nesting of parts and of HTML", async () => {
    const levels = Array.from(
      { length: MAX_PART_DEPTH },
      (_, n) => `--n${n}_\nContent-Type: multipart/mixed; boundary=n${n + 1}_\n\n`,
    );
    const nested = await read({ "Content-Type": "multipart/mixed; boundary=n0_" }, levels.join(""));
    expect(nested).toMatchObject({ ...known, ...problem("nested") });
    const html = (depth: number) => read({ "Content-Type": "text/html" }, `${"<blockquote>".repeat(depth)}a`);
    expect((await html(MAX_HTML_DEPTH)).fullText).toContain("a");
    expect((await html(MAX_HTML_DEPTH + 1)).problems[0]).toContain("nested");
  });

  test("lines of the raw message", async () => {
    expect(await read({}, "a\n".repeat(MAX_MESSAGE_LINES))).toMatchObject({
      customer: "ann@example.com",
      ...problem(`more than ${MAX_MESSAGE_LINES} lines`),
    });
  });

  test("length of text", async () => {
    expect(await read({}, "a\n".repeat(MAX_BODY_LINES + 1))).toMatchObject(problem("lines"));
    expect(await read({}, "a".repeat(MAX_BODY_CHARACTERS + 1))).toMatchObject({
      ...known,
      ...problem("longer"),
    });
  });

  test("one overlong header, which does not cost the body", async () => {
    const mail = await read({ Date: "x".repeat(MAX_HEADER_BYTES) });
    expect(mail).toMatchObject({ ...known, text: "Where is my lamp?", ...problem("headers") });
  });
});

test("no bytes make the reader throw, leave a NUL, or pass without a customer or a reason", async () => {
  const sample = message(
    { "Content-Type": "multipart/mixed; boundary=b", References: "<a@x>", Subject: "=?utf-8?Q?a=00b?=" },
    "--b\nContent-Type: text/html; charset=gbk\n\n<p>a&#0;</p>\n--b\nContent-Type: message/rfc822; name=a\n\nFrom: b@example.com\n\nb\n--b--",
  );
  const edits = fc.array(
    fc.tuple(fc.nat(sample.length - 1), fc.oneof(fc.constantFrom(0, 10, 13, 58), fc.nat(255))),
    { maxLength: 12 },
  );
  const damaged = fc.tuple(edits, fc.nat(100)).map(([changes, cut]) => {
    const copy = Buffer.from(sample);
    for (const [at, byte] of changes) copy[at] = byte;
    return copy.subarray(0, copy.length - cut);
  });
  const noise = fc.uint8Array({ maxLength: 300 }).map((bytes) => Buffer.from(bytes));
  const property = fc.asyncProperty(fc.oneof(damaged, noise), async (raw) => {
    const mail = await readMail(raw);
    expect(JSON.stringify(mail)).not.toContain("\\u0000");
    expect(mail.date.getTime()).toBeGreaterThan(0);
    expect(mail.customer ?? mail.problems[0] ?? mail.kindReason).toBeTruthy();
  });
  await fc.assert(property, { seed: 3, numRuns: 600 });
});
