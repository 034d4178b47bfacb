import { parse, type Info } from "csv-parse/sync";
import { messageOf, TriagedeskError } from "../errors.ts";

const SEPARATORS = [",", ";", "\t", "|"];
const MAX_TITLE_ROWS = 30;

export interface TableShape<Key extends string> {
  /** Names the file in messages. */
  source: string;
  /** The headings that each column may have, best first. Case, spaces and punctuation do not count. */
  columns: Record<Key, readonly string[]>;
  required: readonly NoInfer<Key>[];
}

export interface TableRow<Key extends string> {
  line: number;
  /** Trimmed. Empty for a column that the file lacks. */
  cells: Record<Key, string>;
}

interface Line {
  record: string[];
  info: Info;
}

/** Reads CSV as spreadsheets save it: any usual separator, a byte order mark, titles and empty rows. */
export function readTable<Key extends string>(
  file: Buffer | string,
  shape: TableShape<Key>,
): TableRow<Key>[] {
  const { separator, position, header } = findHeader(file, shape);
  const places = placesOf(header, shape);
  let lines: Line[];
  try {
    lines = readLines(file, separator, false);
  } catch (cause) {
    throw new TriagedeskError("bad_table", `${shape.source} is not valid CSV: ${messageOf(cause)}`, {
      cause,
    });
  }
  return lines
    .slice(position + 1)
    .filter(({ record }) => record.some((cell, place) => cell !== header[place]))
    .map(({ record, info }) => {
      if (record.slice(header.length).some((cell) => cell.trim() !== "")) {
        const fix = `Put quotes round a value that contains ${JSON.stringify(separator)}.`;
        throw rowError(shape.source, info.lines, `it has more cells than the header. ${fix}`);
      }
      const cells = places.map(([key, place]) => [key, record[place]?.trim() ?? ""] as const);
      if (cells.some(([, cell]) => cell.includes("\uFFFD"))) {
        throw rowError(shape.source, info.lines, "it is not UTF-8. Save the file as CSV UTF-8.");
      }
      return { line: info.lines, cells: Object.fromEntries(cells) as Record<Key, string> };
    });
}

export function rowError(source: string, line: number, problem: string): TriagedeskError {
  return new TriagedeskError("bad_table", `${source}, line ${line}: ${problem}`);
}

/** The separator is the one under which some early row names every required column. */
function findHeader<Key extends string>(
  file: Buffer | string,
  shape: TableShape<Key>,
): { separator: string; position: number; header: string[] } {
  let missing = shape.required;
  for (const separator of SEPARATORS) {
    for (const [position, { record }] of readLines(file, separator, true).entries()) {
      const places = new Map(placesOf(record, shape));
      const absent = shape.required.filter((key) => places.get(key) === -1);
      if (absent.length === 0) return { separator, position, header: record };
      if (absent.length < missing.length) missing = absent;
    }
  }
  const names = missing.map((key) => `"${shape.columns[key][0]}"`).join(", ");
  throw new TriagedeskError(
    "bad_table",
    `${shape.source} has no column headed ${names}. It must be CSV UTF-8 with a header row.`,
  );
}

function readLines(file: Buffer | string, delimiter: string, probing: boolean): Line[] {
  return parse(file, {
    delimiter,
    bom: true,
    info: true,
    ltrim: true,
    record_delimiter: ["\r\n", "\n", "\r"],
    relax_column_count: true,
    relax_quotes: true,
    skip_empty_lines: true,
    skip_records_with_empty_values: true,
    ...(probing && { to: MAX_TITLE_ROWS, skip_records_with_error: true }),
  }) as unknown as Line[];
}

function placesOf<Key extends string>(header: string[], { columns }: TableShape<Key>): [Key, number][] {
  const headings = header.map(plainWord);
  return (Object.keys(columns) as Key[]).map((key) => [
    key,
    columns[key].map((name) => headings.indexOf(plainWord(name))).find((place) => place >= 0) ?? -1,
  ]);
}

/** A heading or keyword without its case, spaces and punctuation. */
export function plainWord(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, "");
}
