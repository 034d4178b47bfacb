import { readFileSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readOrders, type CsvSettings } from "../../shared/shop/csv/read-orders.ts";
import { openShop } from "../../shared/shop/open-shop.ts";
import { CUSTOMER } from "../support/builders.ts";
import { daysAgo } from "../support/orders.ts";
import { anExport } from "../support/shops.ts";

const HEADER = "Order number,Email,Date,Status,Total,Currency,Tracking number";
const sample = (name: string) => readFileSync(new URL(`exports/${name}.csv`, import.meta.url));
const read = (file: string | Buffer, options: Partial<CsvSettings> = {}) =>
  readOrders(Buffer.from(file), { type: "csv", path: "orders.csv", ...options });

test("Shopify's export gives one order for its rows of items", () => {
  expect(read(sample("shopify"))).toMatchObject([
    {
      number: "1001",
      placedAt: "2026-03-14T09:00:00.000Z",
      status: "shipped",
      total: 123_590,
      items: [
        { name: "Mug, blue", quantity: 2 },
        { name: "Tent", quantity: 1 },
      ],
    },
    { number: "1002", status: "paid", refunded: 450 },
    { number: "1003", status: "cancelled", currency: "JPY", total: 4980 },
    { number: "1004", statusDoubt: expect.stringContaining("pending") },
  ]);
});

test("WooCommerce's export is read once its currency is set, and completed does not mean delivered", () => {
  expect(() => read(sample("woocommerce"))).toThrow(/line 2.*shop\.currency/);
  expect(read(sample("woocommerce"), { currency: "gbp" })).toMatchObject([
    {
      number: "501",
      status: "shipped",
      currency: "GBP",
      total: 4250,
      items: [{ quantity: 2 }, { quantity: 1 }],
    },
    { number: "502", status: "paid", total: 120_000 },
    { number: "503", statusDoubt: expect.stringContaining("On hold") },
  ]);
});

test("a sheet saved by a German spreadsheet gives the same orders as a clean one", () => {
  const saved = [
    "\uFEFFBestellungen;;;;;;;;",
    ";;;;;;;;",
    "ORDER NUMBER;Name;E-Mail;Date;Status;Total;Currency;Carrier;Tracking number",
    "1.001;Ana Peña; ana@example.com ;14.03.2026;Shipped;1.235,90 €;eur;DHL;'JD014600006281234567",
    "1002,0;Ben Ito;ben@example.com;02.04.26;PAID;1,40E+01;EUR;-;N/A",
    '#1003;Zoë Ng;zoe@example.com;46137;Delivered;9,99;EUR;UPS;"=""1Z999AA10123456784"""',
    "Total;;;;;1.259,89;;;",
  ];
  expect(read(saved.join("\r\n"))).toEqual(read(sample("sheet")));
});

test("headings and statuses may be Japanese or Chinese, and amounts may be left out", () => {
  expect(
    read(
      '注文番号,メールアドレス,注文日,ステータス,合計,通貨\n3001,a@example.com,2026年3月4日,発送済み,"¥4,980",JPY',
    ),
  ).toMatchObject([{ status: "shipped", total: 4980, placedAt: "2026-03-04T00:00:00.000Z" }]);
  expect(read("订单号,邮箱,下单时间,状态\n2001,a@example.com,2026/3/4,已签收")).toMatchObject([
    { status: "delivered" },
  ]);
});

test.each([
  ["1,a@example.com,01/02/2026,paid,5,USD,", /line 2.*01\/02\/2026.*shop\.dateOrder/],
  ["1,a@example.com,2026-01-02,paid,1.234,USD,", /line 2.*1\.234.*shop\.decimalMark/],
  ["1,a@example.com,2026-02-30,paid,5,USD,", /line 2.*not a date/],
  ["1,a@example.com,2026-01-02,paid,free,USD,", /line 2.*not an amount/],
  ["1.2E+15,a@example.com,2026-01-02,paid,5,USD,", /line 2.*rounded/],
  ["1,a@example.com,2026-01-02,paid,5,USD,\n1,b@example.com,2026-01-02,paid,5,USD,", /line 3.*another email/],
])("%s is refused with its line and its fix", (rows, message) => {
  expect(() => read(`${HEADER}\n${rows}`)).toThrow(message);
});

test("a missing total is not passed off as nothing", () => {
  const [, order] = read(
    `${HEADER}\n1,a@example.com,2026-01-02,paid,5,USD,\n2,a@example.com,2026-01-02,paid,n/a,USD,`,
  );
  expect(order!.statusDoubt).toContain("no total");
});

test("an order that one column shows as sent and another as not is left to a person", () => {
  const row = (number: number, statuses: string) => `${number},a@example.com,2026-01-02,${statuses}`;
  const file = [
    "Order,Email,Date,Status,Shipping status",
    row(1, "Delivered,Unfulfilled"),
    row(2, "Paid,Shipped"),
  ];
  expect(read(file.join("\n")).map(({ statusDoubt }) => statusDoubt)).toEqual([
    "The export shows the order as both Unfulfilled and Delivered.",
    undefined,
  ]);
});

test("settings decide what is ambiguous", () => {
  expect(
    read(`${HEADER}\n1,a@example.com,01/02/2026,paid,1.234,USD,`, { dateOrder: "dmy", decimalMark: "," }),
  ).toMatchObject([{ placedAt: "2026-02-01T00:00:00.000Z", total: 123_400 }]);
});

test.each(["9.40011E+21", "9400111899223190000000"])(
  "the rounded tracking number %s is never given out",
  (tracking) => {
    const [order] = read(`${HEADER}\n1,a@example.com,2026-01-02,shipped,5,USD,${tracking}`);
    expect(order!.tracking).toBeUndefined();
    expect(order!.statusDoubt).toContain("rounded");
  },
);

test("a new export is picked up, and an old one answers nobody by itself", async () => {
  const settings = anExport(`${HEADER}\n1,${CUSTOMER},2026-01-02,paid,5,USD,`);
  const shop = openShop(settings);
  expect((await shop.findOrder("1", CUSTOMER))!.status).toBe("paid");
  writeFileSync(settings.path, `${HEADER}\n1,${CUSTOMER},2026-01-02,shipped,5,USD,A1`);
  expect(await shop.findOrder("1", CUSTOMER)).toMatchObject({
    status: "shipped",
    tracking: { number: "A1" },
  });
  utimesSync(settings.path, new Date(), new Date(daysAgo(4)));
  expect((await shop.findOrder("1", CUSTOMER))!.statusDoubt).toContain("3 days old");
  await expect(shop.check()).rejects.toThrow("Export it again");
});

test("a missing or huge file gives a sentence", async () => {
  const settings = anExport("");
  await expect(openShop({ ...settings, path: `${settings.path}.gone` }).check()).rejects.toThrow(
    "Check shop.path",
  );
  truncateSync(settings.path, 10_000_001);
  await expect(openShop(settings).check()).rejects.toThrow("larger than 10 MB");
});
