import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { startSampleShop, type SampleShop } from "../../demo/sample-shop.ts";
import { acceptMessages } from "../../shared/intake/accept-messages.ts";
import { readMail } from "../../shared/mail/read-mail.ts";
import { enqueueTickets } from "../../shared/pipeline/enqueue-tickets.ts";
import { readOptionsFor } from "../../shared/settings/read-options.ts";
import { aRawMail } from "../support/builders.ts";
import { anOrder } from "../support/orders.ts";
import { startTestProduct, type TestProduct } from "../support/product.ts";
import { BASE_SETTINGS, MAILBOX } from "../support/runtime.ts";
import { startSmtpSink, type SmtpSink } from "../support/smtp-sink.ts";
import { LIMITS } from "./routing.ts";

let product: TestProduct;
let shop: SampleShop;
let smtp: SmtpSink;
let owner: string;
let number = 1000;

beforeAll(async () => {
  [shop, smtp] = await Promise.all([startSampleShop({ orders: [], token: "shop-token" }), startSmtpSink()]);
  const settings = {
    ...BASE_SETTINGS,
    mailboxes: [{ ...MAILBOX, smtp: smtp.settings }],
    shop: shop.settings,
    refunds: LIMITS,
  };
  product = await startTestProduct({ settings, only: ["classifier", "router", "responder"] });
});
beforeEach(() => {
  owner = `owner${++number}@example.com`;
  shop.orders.push(anOrder({ number: `${number}`, email: owner }));
  shop.intercept = undefined;
  shop.ledger.length = 0;
  smtp.received.length = 0;
});
afterAll(async () => {
  await product.stop();
  await Promise.all([shop.stop(), smtp.stop()]);
});

/** Takes a message in as the mailbox's watcher does, and waits for what becomes of it. */
async function receive(fields: Parameters<typeof aRawMail>[0]) {
  const { db, queues, settings: store } = product.runtime;
  const { settings } = store.current();
  const raw = aRawMail({ from: owner, subject: "Hello", text: `Please refund order ${number}.`, ...fields });
  const mail = await readMail(raw, readOptionsFor(settings, settings.mailboxes[0]));
  const [accepted] = await db.transaction((tx) =>
    acceptMessages(tx, settings, [{ raw, mail, mailbox: MAILBOX.address, receivedAt: new Date() }]),
  );
  await enqueueTickets(queues, [accepted!.ticket!]);
  return product.settled("Hello");
}

test("a customer who names no order is asked once, and refunded when they answer", async () => {
  expect((await receive({ text: "I would like a full refund, please." })).state).toBe("waiting");
  expect(shop.ledger).toEqual([]);
  const headers = { "In-Reply-To": smtp.received[0]!.mail.messageId! };
  expect((await receive({ subject: "Re: Hello", text: `It's ${number}.`, headers })).state).toBe("answered");
  expect(shop.ledger).toMatchObject([{ orderNumber: `${number}`, amount: 2500 }]);
  expect(smtp.received[1]!.mail.text).toContain("refunded $25.00");
});

test.each([
  ["我要退款", "1000", 1],
  ["返金をお願いします。", "注文番号は1000です。", 1],
  ["Please refund order 99999.", "Sorry, I meant 1000", 0],
  ["I want a refund.", "Never mind, it's 1000 but I'll keep it.", 0],
  ["I want a refund.", "It's 1000. Only the blue mug.", 0],
  ["Where is order 1000?", "When will it arrive?", 0],
  ["Where is order 1000?", "human", 0],
])("%j and then %j makes %i refunds, or else goes to a person", async (first, second, refunds) => {
  await receive({ text: first.replace("1000", `${number}`) });
  const headers = { "In-Reply-To": smtp.received[0]!.mail.messageId! };
  const text = second.replace("1000", `${number}`);
  const { state } = await receive({ subject: "Re: Hello", text, headers });
  expect([state, shop.ledger.length]).toEqual([refunds ? "answered" : "review", refunds]);
});

test.each([
  null,
  "mx.example.test; dmarc=fail header.from=example.com",
  "mx.example.test; dmarc=pass header.from=example.net",
  "mx.example.net; dmarc=pass header.from=example.com",
])("a forged From, with the results %j, moves no money", async (results) => {
  const { reasons } = await receive({ headers: { "Authentication-Results": results } });
  expect(reasons).toContainEqual(expect.objectContaining({ code: "unauthenticated" }));
  expect([shop.ledger, smtp.received]).toEqual([[], []]);
});

test("the owner's address in Reply-To moves no money", async () => {
  await receive({ from: "stranger@example.net", headers: { "Reply-To": owner } });
  expect(shop.ledger).toEqual([]);
});

test("a stranger's Reply-To under a forged From is told nothing of the order", async () => {
  await receive({
    text: `Where is my order ${number}?`,
    headers: { "Reply-To": "other@example.net", "Authentication-Results": null },
  });
  const elsewhere = smtp.received.filter(({ to }) => to.join() !== owner);
  expect(elsewhere.map(({ mail }) => mail.text).join()).not.toMatch(/1Z999|shipped|UPS/);
});

test("a pending refund that fails comes back to a person, with a draft that claims nothing", async () => {
  shop.intercept = () => ({ refundStatus: "pending" });
  expect((await receive({})).state).toBe("answered");
  shop.settle(shop.ledger[0]!.id, "failed");
  await expect.poll(async () => (await product.settled("Hello")).state).toBe("review");
  const { reasons, decisionId } = await product.settled("Hello");
  const [draft] = await product.runtime.db.query(
    "SELECT draft->>'text' AS text FROM decisions WHERE id = $1",
    [decisionId],
  );
  expect(reasons).toContainEqual(expect.objectContaining({ code: "action_failed" }));
  expect(smtp.received).toHaveLength(1);
  expect([draft!.text, smtp.received[0]!.mail.text].join()).not.toContain("have refunded");
});
