import fc from "fast-check";
import { expect, test } from "vitest";
import { groupTexts } from "../../services/backtest/group-texts.ts";
import { pairMessages, type Turn } from "../../services/backtest/pair-messages.ts";
import { readPastMail } from "../../shared/backtest/past-mail.ts";
import { aRawMail } from "../support/builders.ts";
import { HOUR_MS, SUPPORT } from "./past-mail.ts";

const turn = (
  id: number,
  author: Turn["author"],
  hours: number,
  cites: number[] = [],
  subject = "Help",
): Turn => ({
  id,
  author,
  subject,
  headerId: `<${id}>`,
  referenceIds: cites.map((cited) => `<${cited}>`),
  receivedAt: new Date(hours * HOUR_MS),
});
const answers = (...turns: Turn[]) =>
  Object.fromEntries(pairMessages(turns).flatMap(({ id, answerId }) => (answerId ? [[id, answerId]] : [])));

test("two requests with one subject each get the answer that cites them", () => {
  const turns = [
    turn(1, "customer", 0),
    turn(2, "customer", 1),
    turn(3, "team", 2, [2]),
    turn(4, "team", 3, [1]),
  ];
  expect(answers(...turns)).toEqual({ 1: 4, 2: 3 });
});

test("a reply is the answer even when the customer's clock ran ahead", () => {
  expect(answers(turn(1, "customer", 5), turn(2, "team", 4, [1]))).toEqual({ 1: 2 });
});

test.each(["Re: Help", "RE: [#123] help", "回复：Help"])(
  "with no usable headers, %s answers by its subject, for two weeks",
  (subject) => {
    expect(answers(turn(1, "customer", 0), turn(2, "team", 5, [99], subject))).toEqual({ 1: 2 });
    expect(answers(turn(1, "customer", 0), turn(2, "team", 15 * 24, [], subject))).toEqual({});
  },
);

test("what the team wrote before a message is not its answer", () => {
  expect(answers(turn(1, "team", 0), turn(2, "customer", 1, [1]))).toEqual({});
});

test("whatever the headers, the order of reading changes nothing and an answer is the team's, in the same thread", () => {
  const entry = fc.tuple(
    fc.constantFrom("customer", "team"),
    fc.nat(50),
    fc.array(fc.nat(12), { maxLength: 3 }),
    fc.constantFrom("A", "Re: A", "B"),
  );
  fc.assert(
    fc.property(fc.array(entry, { maxLength: 12 }), (entries) => {
      const turns = entries.map((fields, at) => turn(at + 1, ...fields));
      const pairs = pairMessages(turns);
      expect(pairMessages(turns.toReversed())).toEqual(pairs);
      for (const { answerId, thread } of pairs.filter((pair) => pair.answerId)) {
        expect(turns[answerId! - 1]!.author).toBe("team");
        expect(pairs.find(({ id }) => id === answerId)!.thread).toBe(thread);
      }
    }),
    { seed: 7 },
  );
});

test.each([
  ["a contact form", { "Reply-To": "ana@example.com" }, ["customer"]],
  ["a reply that an agent approved", { To: "ana@example.com", "X-Triagedesk": "1" }, ["team"]],
  [
    "an automatic reply",
    { To: "ana@example.com", "X-Triagedesk": "1", "Auto-Submitted": "auto-replied" },
    [],
  ],
  ["a note to a colleague", { To: "boss@example.test" }, []],
])("%s from our own address is read as what it is", async (_, headers, authors) => {
  const rows = await readPastMail(aRawMail({ from: SUPPORT, headers }), {
    ownAddresses: [SUPPORT],
    staff: ["example.test"],
  });
  expect(rows.map(({ author }) => author)).toEqual(authors);
});

test("like mail is grouped in any of the three languages, and loners are left out", () => {
  const kinds = [
    [
      "Do you offer gift wrapping?",
      "Can I add gift wrap to a parcel?",
      "Is gift wrapping free at Christmas?",
    ],
    ["请问你们招聘实习生吗", "我想了解实习生招聘", "实习生招聘什么时候开始"],
    ["取材の申し込みをしたいです", "雑誌の取材を申し込みます", "テレビ取材の申し込みについて"],
  ];
  const groups = groupTexts([...kinds.flat(), "My cat sat on the keyboard", "", "Lovely weather today"], []);
  expect(groups.map(({ members }) => members)).toEqual([
    [0, 1, 2],
    [3, 4, 5],
    [6, 7, 8],
  ]);
  expect(groups[0]!.terms).toEqual(expect.arrayContaining(["gift", "wrap"]));
});
