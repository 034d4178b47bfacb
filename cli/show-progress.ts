const BAR_WIDTH = 30;
const LINES_IN_A_LOG = 4;

/** Draws on standard error: a bar in a terminal, and elsewhere a line at each quarter. */
export function progressBar(): (title: string, done: number, total: number) => void {
  const { stderr } = process;
  let shown = "";
  return (title, done, total) => {
    const share = done / total;
    const step = `${title} ${Math.floor(share * (stderr.isTTY ? 100 : LINES_IN_A_LOG))}`;
    if (step === shown) return;
    shown = step;
    const percent = `${Math.floor(100 * share)}%`;
    const bar = "#".repeat(Math.floor(share * BAR_WIDTH)).padEnd(BAR_WIDTH, "-");
    if (!stderr.isTTY) stderr.write(`${title}: ${percent}\n`);
    else stderr.write(`\r\x1b[K${title} [${bar}] ${percent}${done === total ? "\n" : ""}`);
  };
}
