import type { Report } from "./evaluate.ts";
import type { AtThreshold, Group } from "./score-predictions.ts";

export function formatReport(report: Report): string {
  const summary = [
    ["Classifier", `${report.examples} examples, ${report.encoder ?? "no encoder"}`],
    ["Test rows", String(report.rows)],
    ["Accuracy", `${percent(report.accuracy)} (${percent(report.inScopeAccuracy)} of rows in scope)`],
    [`Precision at ${report.threshold}`, `${percent(report.precision)} (95% interval: ${interval(report)})`],
    [
      `Coverage at ${report.threshold}`,
      `${percent(report.coverage)} (${report.automatic} automatic, ${report.wrong} wrong)`,
    ],
    ["Calibration error", percent(report.calibrationError)],
  ];
  const thresholds = [
    ["Threshold", "Automatic", "Wrong", "Precision", "95% interval", "Coverage", "Out of scope, automatic"],
    ...report.thresholds.map((row) => [
      String(row.threshold),
      String(row.automatic),
      String(row.wrong),
      percent(row.precision),
      interval(row),
      percent(row.coverage),
      percent(row.outOfScopeAutomatic),
    ]),
  ];
  const confusions = [
    ["Worst confusions", "Taken for", "Rows", "Automatic"],
    ...report.confusions.map((row) => [row.expected, row.predicted, String(row.rows), String(row.automatic)]),
  ];
  const tables = [
    summary,
    thresholds,
    groups("Language", report.languages),
    confusions,
    groups("Category", report.categories),
  ];
  return [...tables.filter((rows) => rows.length > 1).map(table), ...report.notes].join("\n\n");
}

export function percent(rate: number | null): string {
  return rate === null ? "-" : `${(100 * rate).toFixed(1)}%`;
}

function interval({ automatic, interval: { low, high } }: AtThreshold): string {
  return automatic > 0 ? `${percent(low)} to ${percent(high)}` : "-";
}

function groups(heading: string, rows: Group[]): string[][] {
  return [
    [heading, "Rows", "Accuracy", "Precision", "Coverage"],
    ...rows.map((row) => [
      row.name,
      String(row.rows),
      ...[row.accuracy, row.precision, row.coverage].map(percent),
    ]),
  ];
}

function table(rows: string[][]): string {
  const widths = rows[0]!.map((_, column) =>
    rows.reduce((most, row) => Math.max(most, row[column]!.length), 0),
  );
  return rows
    .map((row) =>
      row
        .map((cell, column) => cell.padEnd(widths[column]!))
        .join("  ")
        .trimEnd(),
    )
    .join("\n");
}
