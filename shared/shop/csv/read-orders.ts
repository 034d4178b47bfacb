import type { ShopSettings } from "../../settings/sections/shop.ts";
import { inferDecimalMark, readAmount, type DecimalMark } from "../../tables/read-amounts.ts";
import { inferDateOrder, readDate, type DateOrder } from "../../tables/read-dates.ts";
import { readTable, rowError } from "../../tables/read-table.ts";
import { decimalsOf, toMinor } from "../money.ts";
import { numberKey, sameAddress, type Order } from "../order.ts";
import { COLUMNS, type Cells } from "./export-columns.ts";
import { readStatus } from "./read-status.ts";

export type CsvSettings = Extract<ShopSettings, { type: "csv" }>;

interface Conventions {
  currency: string | undefined;
  dateOrder: DateOrder | undefined;
  decimalMark: DecimalMark | undefined;
}
type Fail = (problem: string) => never;

/** ISO 4217's code for no currency, for a sheet that holds no amounts. */
const NO_CURRENCY = "XXX";
const BLANK = /^(?:[-–—]|n\/?a|#n\/a|null|none)$/i;
/** A spreadsheet keeps 15 digits of a number, and may save it as 9.40011E+21. */
const ROUNDED = /^\d(?:[.,]\d+)?e\+?\d+$|^\d{15}0{2,}$/i;

/** Reads an export with one row for each order, or for each of its items. */
export function readOrders(file: Buffer, settings: CsvSettings): Order[] {
  const source = settings.path;
  const rows = readTable(file, { source, columns: COLUMNS, required: ["number", "email", "placedAt"] });
  for (const { cells } of rows) {
    for (const key of Object.keys(cells) as (keyof Cells)[]) cells[key] = plainCell(cells[key]);
  }
  const conventions: Conventions = {
    currency: settings.currency,
    dateOrder: settings.dateOrder ?? inferDateOrder(rows.map(({ cells }) => cells.placedAt)),
    decimalMark:
      settings.decimalMark ?? inferDecimalMark(rows.flatMap(({ cells }) => [cells.total, cells.refunded])),
  };
  const hasTotals = rows.some(({ cells }) => cells.total);
  const orders = new Map<string, Order>();
  for (const { line, cells } of rows) {
    const fail: Fail = (problem) => {
      throw rowError(source, line, problem);
    };
    const number = plainNumber(cells.number);
    const known = orders.get(numberKey(number));
    // A row of totals, a note, or a sale to someone who left no address.
    if (!known && !cells.email.includes("@")) continue;
    if (known && cells.email && !sameAddress(known.email, cells.email))
      fail("its order number is also on a row with another email address.");
    const order = known ?? readOrder(number, cells, conventions, fail);
    orders.set(numberKey(number), order);
    if (known && (cells.status || cells.fulfilment) && readStatus(cells).status !== known.status) {
      order.statusDoubt = "The export gives the order more than one status.";
    }
    if (cells.item)
      order.items.push({ name: cells.item, quantity: Number(cells.quantity.replace(",", ".")) || 1 });
    if (!known && !cells.total && hasTotals) order.statusDoubt ??= "The export gives no total for the order.";
    addTracking(order, cells);
  }
  return [...orders.values()];
}

/** People keep a spreadsheet from changing a value by writing '007 or ="007". */
function plainCell(cell: string): string {
  return BLANK.test(cell) ? "" : cell.replace(/^="(.*)"$|^'(.*)$/, "$1$2");
}

/** Undoes a spreadsheet's number format, as in 1,001.00. */
function plainNumber(cell: string): string {
  const [, whole] = /^(\d{1,3}(?:[.,\s]\d{3})+|\d+)(?:[.,]00?)?$/.exec(cell) ?? [];
  return whole?.replace(/\D/g, "") ?? cell.replace(/^#/, "");
}

function readOrder(number: string, cells: Cells, conventions: Conventions, fail: Fail): Order {
  if (!/\d/.test(number)) fail('it has no order number. Head the column that holds it "Order number".');
  if (ROUNDED.test(number))
    fail("a spreadsheet has rounded its order number. Export it again, and keep that column as text.");
  const placedAt = readDate(cells.placedAt, conventions.dateOrder);
  if (placedAt === "ambiguous")
    fail(`the date ${cells.placedAt} can be read in two ways. Set shop.dateOrder to dmy or mdy.`);
  if (placedAt === null) fail(`"${cells.placedAt}" is not a date. Write it as 2026-01-31.`);
  const currency = (cells.currency || conventions.currency || (cells.total ? "" : NO_CURRENCY))
    .normalize("NFKC")
    .toUpperCase();
  if (!currency) fail("it has no currency. Add a Currency column, or set shop.currency.");
  if (!/^[A-Z]{3}$/.test(currency)) fail(`"${cells.currency}" is not a currency code such as USD.`);

  const minor = (cell: string): number => {
    // With no decimals in the currency, "1,200" can only be a thousand and two hundred.
    const grouped = decimalsOf(currency) === 0 ? cell.replace(/[.,](?=\d{3}(?!\d))/g, "") : cell;
    const amount = cell ? readAmount(grouped, conventions.decimalMark) : 0;
    if (amount === "ambiguous")
      fail(`the amount ${cell} can be read in two ways. Set shop.decimalMark to "." or ",".`);
    if (amount === null) fail(`"${cell}" is not an amount.`);
    return toMinor(Number(amount.toFixed(decimalsOf(currency))), currency);
  };
  return {
    number,
    email: cells.email,
    placedAt: placedAt.toISOString(),
    ...readStatus(cells),
    currency,
    total: minor(cells.total),
    // Some exports write a refund as a negative amount.
    refunded: minor(cells.refunded.replace(/[-−()]/g, "")),
    items: [],
  };
}

function addTracking(order: Order, { tracking: number, carrier, trackingUrl }: Cells): void {
  if (!number || order.tracking?.number === number) return;
  if (ROUNDED.test(number)) {
    order.statusDoubt = "A spreadsheet has rounded the tracking number. Keep that column as text.";
  } else if (order.tracking) {
    order.statusDoubt = "The order has several parcels.";
  } else {
    order.tracking = {
      carrier: carrier || null,
      number,
      url: /^https?:\/\//i.test(trackingUrl) ? trackingUrl : null,
    };
    if (order.status === "paid")
      order.statusDoubt ??= "The export has a tracking number for an order that it shows as not shipped.";
  }
}
