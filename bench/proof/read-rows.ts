import { readFileSync } from "node:fs";

export interface Row {
  text: string;
  label: string;
}

/** A JSON Lines file of `{text, label}`, with each label made a valid category id. */
export function readRows(path: string): Row[] {
  return readFileSync(path, "utf8")
    .split("\n")
    .filter(Boolean)
    .map((line) => JSON.parse(line) as Row)
    .map(({ text, label }) => ({ text, label: label.toLowerCase().replace(/\W/g, "") }));
}
