import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { read, readParts } from "./message.ts";

const REPLY = { Subject: "Re: My lamp" };
const HTML = { ...REPLY, "Content-Type": "text/html; charset=utf-8" };
const SHOP = "Acme <support@acme.test>";
const WROTE = `On Mon, 5 May 2025 at 10:00, ${SHOP} wrote:`;
const OUTLOOK = `From: ${SHOP}\nSent: Monday, May 5, 2025 10:00 AM\nTo: Ann\nSubject: My lamp\n`;

const newWords = async (body: string, headers = REPLY) => (await read(headers, body)).text;

describe("history is dropped", () => {
  test.each([
    ["Gmail", `${WROTE}\n>`],
    ["Gmail, wrapped", "On Mon, May 5, 2025 at 10:00 AM Acme <\nsupport@acme.test> wrote:\n\n>"],
    [
      "Gmail, from a name with small words",
      "On Mon, May 5, 2025 at 10:00 AM Bed and Bath <a@acme.test> wrote:\n",
    ],
    ["Gmail in Chinese", `${SHOP} 于2025年5月5日周一 10:00写道：\n\n>`],
    ["Gmail in traditional Chinese", `${SHOP} 於 2025年5月5日 週一 上午10:00寫道：\n`],
    ["Gmail in Japanese", `2025年5月5日(月) 10:00 ${SHOP}:\n`],
    ["Gmail in Korean", `2025년 5월 5일 (월) 오전 10:00, ${SHOP}님이 작성:\n\n>`],
    ["Gmail in Turkish", `${SHOP}, 5 May 2025 Pzt, 10:00 tarihinde şunu yazdı:\n>`],
    ["Gmail in Spanish", `El lun, 5 may 2025 a las 10:00, Acme (<support@acme.test>)\nescribió:\n\n>`],
    ["Gmail in Vietnamese", `Vào Th 2, 5 thg 5, 2025 vào lúc 10:00 ${SHOP} đã viết:\n>`],
    ["Apple Mail in Japanese", `2025/05/05 10:00、${SHOP}のメール:\n`],
    ["Apple Mail in Chinese", `> 2025年5月5日 10:00，${SHOP} 写道：\n>\n>`],
    ["Thunderbird in Japanese", "Acme さんは書きました:\n>"],
    ["Thunderbird in Chinese", "在 2025/5/5 10:00, Acme 写道:\n>"],
    ["Becky!", `On Mon, 05 May 2025 10:00:00 +0900\n${SHOP} wrote:\n\n>`],
    ["mutt", `* ${SHOP} [2025-05-05 10:00]:\n>`],
    ["Horde", `Quoting ${SHOP}:\n\n>`],
    ["163", '在 2025-05-05 10:00:00，"客服" <support@acme.test> 写道：\n'],
    ["163 in English", 'At 2025-05-05 10:00:00, "Acme" <support@acme.test> wrote:\n>'],
    [
      "NetEase Mail Master",
      `---- 回复的原邮件 ----\n| 发件人 | ${SHOP} |\n| 日期 | 2025年05月05日 10:00 |\n`,
    ],
    ["QQ Mail", `------------------ 原始邮件 ------------------\n发件人: ${SHOP};\n发送时间: 2025年5月5日\n`],
    [
      "QQ Mail with entities",
      `------------------&nbsp;原始邮件&nbsp;------------------\n发件人:&nbsp;${SHOP};\n`,
    ],
    ["QQ Mail on a phone", `---原始邮件---\n发件人: ${SHOP}\n`],
    ["Foxmail", "发件人： Acme\n发送时间： 2025-05-05 10:00\n收件人： ann\n主题： 台灯\n"],
    ["Aliyun", `${"-".repeat(66)}\n发件人：${SHOP}\n发送时间：2025年5月5日 10:00\n主\u3000题：台灯\n`],
    ["Outlook", `${"_".repeat(32)}\n${OUTLOOK}\n`],
    ["Outlook in Japanese", "差出人: Acme\n送信日時: 2025年5月5日 10:00\n宛先: Ann\n件名: ランプ\n\n"],
    [
      "Outlook in traditional Chinese",
      `寄件者: ${SHOP}\n寄件日期: 2025年5月5日 上午 10:00\n收件者: Ann\n主旨: 檯燈\n`,
    ],
    ["Outlook in Korean", `보낸 사람: ${SHOP}\n보낸 날짜: 2025년 5월 5일 오전 10:00\n받는 사람: Ann\n`],
    [
      "Outlook in an unlisted language",
      `Saatja: ${SHOP}\nSaadetud: 5. mai 2025 10:00\nAdressaat: Ann\nTeema: Lamp\n\n`,
    ],
    ["Zoho in Chinese", `---- 在 星期一, 05 五月 2025 10:00:00 ${SHOP} 撰写 ----\n`],
    ["Open-Xchange", `${SHOP} hat am 05.05.2025 10:00 CEST geschrieben:\n`],
    ["Gmail in Hindi", `सोम, 5 मई 2025 को 10:00 am बजे ${SHOP} ने लिखा:\n`],
    ["a Japanese era date", `令和7年5月5日(月) 10:00 ${SHOP}:\n`],
    ["Proton Mail", `‐‐‐‐‐‐‐ Original Message ‐‐‐‐‐‐‐\n${WROTE}\n\n>`],
    ["Lotus Notes", `${SHOP} wrote on 05/05/2025 10:00:00 AM:\n\n>`],
    ["a helpdesk's marker", "##- Please type your reply above this line -##\n"],
  ])("from %s", async (_client, opening) => {
    expect(await newWords(`It is still missing.\n\n${opening} Your lamp has shipped.\n`)).toBe(
      "It is still missing.",
    );
  });

  test.each([
    `It is still missing.${WROTE}\n> Shipped.`,
    `It is still missing.-------- Original message --------From: ${SHOP} Date: 5/5/25 Shipped.`,
    `It is still missing.\n${WROTE}\n> Shipped.`,
    `${WROTE}\n> Shipped.\n\nIt is still missing.`,
    `It is still missing.\n\n${WROTE}\n> Shipped.\n\n-- \nAnn Lee\nExample Ltd`,
    `It is still missing.\n\n${WROTE}\n> ---------- Forwarded message ---------\n> Shipped.`,
  ])("wherever it stands: %j", async (body) => {
    expect(await newWords(body)).toBe("It is still missing.");
  });

  test.each([
    `<div>Missing.</div><div class="gmail_quote">${WROTE}<blockquote>Shipped.</blockquote></div>`,
    `<p>Missing.</p><hr><div>${OUTLOOK.replaceAll("\n", "<br>")}</div><p>Shipped.</p>`,
    `<p>Missing.</p><table><tr><td>发件人</td><td>${SHOP}</td></tr><tr><td>发送日期</td><td>2025年5月5日 10:00</td></tr></table>Shipped.`,
    `Missing.<html><head><title>Hi</title></head><body><blockquote type="cite">Shipped.</blockquote></body></html>`,
  ])("from HTML: %s", async (html) => {
    expect(await newWords(html, HTML)).toBe("Missing.");
  });
});

test("a client's divider starts history even when the subject shows no reply", async () => {
  expect(await newWords(`Missing.\n\n${"_".repeat(32)}\n${OUTLOOK}\nShipped.`, { Subject: "Lamp" })).toBe(
    "Missing.",
  );
});

describe("the customer's words stay", () => {
  test("between quotations, with the question above a short answer", async () => {
    const long = "Please send it to my office instead of my home.";
    const body = `${WROTE}\n> Hello Ann,\n>\n> Which colour?\nBlue.\n> Which address?\n\n${long}\n\n> Regards`;
    expect(await newWords(body)).toBe(`> Which colour?\n\nBlue.\n\n${long}`);
  });

  test("below a quotation that only the HTML version marks", async () => {
    const mail = await readParts(REPLY, "alternative", [
      ["text/plain", `Hello.\n\n${WROTE}\nShipped.\n\nIt never came.`],
      ["text/html", `<p>Hello.</p>${WROTE}<blockquote>Shipped.</blockquote><p>It never came.</p>`],
    ]);
    expect(mail.text).toBe("Hello.\n\nIt never came.");
  });

  test.each([
    `${OUTLOOK}\n> Shipped.`,
    `-----Original Message-----\n${OUTLOOK}\n> Shipped.`,
    `${WROTE}\n| Shipped.\n| Regards`,
  ])("on both sides of the marked quotation %j", async (quotation) => {
    expect(await newWords(`Hello.\n\n${quotation}\n\nIt never came.`)).toBe("Hello.\n\nIt never came.");
  });

  test("when typed inside an HTML quotation, and announced", async () => {
    const html = `<p>My answers are in red.</p>${WROTE}<blockquote>Which colour? <b>Blue.</b></blockquote>`;
    expect(await newWords(html, HTML)).toContain("Blue.");
  });

  test("when marked lines stand in the middle of a sentence", async () => {
    expect(await newWords("I ran\n> lamp install\n> lamp start\nand it crashed")).toContain("lamp start");
  });

  test("above, between and below any marked quotations", async () => {
    const sentence = fc.constantFrom("Blue.", "Where is order 10422?", "返金してください。", "请退款", "No");
    const quotation = fc.constantFrom(
      "> Shipped.",
      `${WROTE}\n> Shipped.\n>> Hello`,
      `${OUTLOOK}\n> Shipped.`,
    );
    const turns = fc.array(fc.tuple(sentence, quotation, sentence), { minLength: 1, maxLength: 5 });
    const property = fc.asyncProperty(turns, async (parts) => {
      const lines = (await newWords(parts.flat().join("\n\n"))).split("\n");
      const own = lines.filter((line) => line && !line.startsWith(">"));
      expect(own).toEqual(parts.flatMap(([above, , below]) => [above, below]));
    });
    await fc.assert(property, { seed: 3, numRuns: 200 });
  });

  test("when indented with Gmail's button", async () => {
    const html = '<div>Send</div><blockquote style="margin:0 0 0 40px;border:none">two lamps</blockquote>';
    expect(await newWords(html, HTML)).toContain("two lamps");
  });

  test.each([
    `My answers are below in red.\n\n${OUTLOOK}\nWhich colour? Blue, please.`,
    ...[
      "Hi team,",
      "Below are my answers.",
      "Please see my remarks in yellow.",
      "Inline.",
      "下記に回答いたします。",
      "请看标红部分",
      "Meine Kommentare stehen unten.",
      "Respostas abaixo.",
    ].map((opening) => `${opening}\n\n${OUTLOOK}\nWhich colour?\nBlue.`),
    `Here you go.\n\n${OUTLOOK}\nWhich colour?\n[Ann] Blue.`,
    "Hi\n\nOn 3 May 2025 you wrote:\nthat it shipped, but it has not.",
    "你好\n\n你们客服在2025年5月5日 10:00写道：\n明天发货\n\n但是还没到",
    "Hi\n-- \nthe lamp arrived in pieces",
    "Hello\n\nThank you\n\nAnn\n1Z999AA10123456784",
    "你好\n谢谢\n张三\n快递单号 773012345678901",
    "Ship it here:\n-----\nAnn Lee\n1 High St\n0113 496 0000",
    `回复如下。\n\n${OUTLOOK}\n什么颜色？蓝色。`,
    `${OUTLOOK}\nShipped.\n\nIt never came.`,
    `This is what I got:\n\n${OUTLOOK}\nShipped.\n\nIt never came.`,
    "Please change my trip.\n\nFrom: Paris\nTo: Rome\nDate: 3 May 2025 10:00\n\nI need an aisle seat.",
    "Hello.\n\nOn 3 May 2025 you wrote:\n\nIt ships today.\n\nThat was untrue.",
    "Hello.\n\nOn 3 May 2025 at 10:00 I ordered a lamp and your colleague wrote:\nIt ships today.\nIt has not.",
    "The log says\n2025-05-03 10:00:01 ERROR sending to <ann@example.com>:\nconnection refused",
    "The screen shows:\n\n> Error 500\n\nWhat now?",
    "届きません。\n>_<",
    "I would like\n>50 lamps, if the price is right.",
    "Two things.\n--\nThe lamp is broken.\n--\nThe bill came twice.",
    "Thanks,\nAnn\n+44 20 7946 0000\n\nP.S. Cancel the second one.",
    "Where is it?\n\nRegards,\nAnn Lee\nOrder 10422\nann@example.com",
    "Send it to this address.\n-----\n12 High Street\nLeeds\n0113 496 0000",
    "This message is confidential, but I got another customer's bill in error.",
    "Sent from my iPhone, the form gives an error.",
  ])("whole: %j", async (body) => {
    expect(await newWords(body)).toBe(body);
  });

  test.each([
    ["Fwd: Receipt", `---------- Forwarded message ---------\n${OUTLOOK}\nYou paid twice.`],
    ["Receipt", `Begin forwarded message:\n\n> From: ${SHOP}\n>\n> You paid twice.`],
    ["FW: Receipt", `${OUTLOOK}\nYou paid twice.`],
    ...["I: Ricevuta", "VL: Kuitti", "EXTERNAL: FW: Receipt", "Ｆｗ：領収書", "Fw[2]: Receipt"].map(
      (subject) => [subject, `${OUTLOOK}\nYou paid twice.`],
    ),
    ["Charged twice", `${OUTLOOK}\nYou paid twice.`],
    ["转发：收据", `------------------ 原始邮件 ------------------\n发件人: ${SHOP}\n\nYou paid twice.`],
    ["Re: Receipt", `-------- 転送メッセージ --------\n${OUTLOOK}\nYou paid twice.`],
  ])("with what they forward under the subject %s", async (Subject, forwarded) => {
    expect(await newWords(`Look at this.\n\n${forwarded}`, { Subject })).toMatch(
      /^Look at this\.[^]*You paid twice\.$/,
    );
  });

  test("below a form's header block in a first message", async () => {
    const body = `A visitor wrote.\n\n${OUTLOOK.replace("Sent", "Date")}\nThe lamp is broken.`;
    expect(await newWords(body, { Subject: "Website" })).toBe(body);
  });

  test("whole in any text that has no quotation", async () => {
    const word = fc.constantFrom(
      ..."On on wrote from From: To: May 3 2025 10:00 lamp I order 台灯 返金 -- thanks a>b".split(" "),
    );
    const line = fc.array(word, { maxLength: 12 }).map((words) => `${words.join(" ")} lamp.`.trim());
    const text = fc.array(line, { minLength: 1, maxLength: 8 }).map((lines) => lines.join("\n"));
    const property = fc.asyncProperty(text, async (body) => {
      expect(await newWords(body)).toBe(body);
    });
    await fc.assert(property, { seed: 3, numRuns: 300 });
  });
});

test.each([
  ["Where is it?", "\n\nSent from my iPhone"],
  ["Where is it?", "\n\nGet Outlook for Android<https://aka.ms/x>"],
  ["在哪里？", "\n\n发自我的iPhone"],
  ["Where is it?", "\n-- \nAnn Lee\nHead of Billing, Example Ltd"],
  ["Where is it?\n\nKind regards,\nAnn Lee", "\nHead of Billing\nTel +44 20 7946 0000\nwww.example.com"],
  [
    "届きません。",
    "\n\n━━━━━━━━\n株式会社サンプル 山田太郎\n〒100-0001 東京都千代田区\nTEL: 03-0000-0000\n━━━━━━━━",
  ],
  [
    "Where is it?",
    "\n\nThis email is confidential and intended solely for the addressee. If you\nreceived it in error, delete it.",
  ],
  [
    "Where is it?",
    "\n\nCONFIDENTIALITY NOTICE\n\nUnauthorized use of this privileged message is prohibited.",
  ],
  ["在哪里？", "\n\n本邮件含有保密信息，仅限于收件人使用。禁止任何人未经许可转发。"],
])("%j loses the signature or footer %j, which the full text keeps", async (words, footer) => {
  expect(await read({}, words + footer)).toMatchObject({ text: words, fullText: words + footer });
});

test.each([
  "It fails.\n--\nStep 1: open app\nStep 2: tap Save",
  "Send it to my office instead.\n\nThanks,\nAnn Lee\n5 High Street\n0113 496 0000",
  "Thanks\nAnn\n\nCall 020 7946 0958 after 5pm",
])("the end of %j is no signature", async (body) => {
  expect((await read({}, body)).text).toBe(body);
});
