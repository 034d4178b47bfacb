/** Escape sequences in a customer's text must not reach the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, "");
}

export function say(text: string): void {
  process.stdout.write(`${printable(text)}\n`);
}

/** Resolves at the first Ctrl-C or SIGTERM. A second Ctrl-C ends the process at once. */
export function stopRequested(): Promise<void> {
  return new Promise((resolve) => {
    let firstAt: number | undefined;
    const stop = (signal: NodeJS.Signals): void => {
      firstAt ??= Date.now();
      // npm passes the terminal's signal on, so one Ctrl-C arrives twice.
      if (signal === "SIGINT" && Date.now() - firstAt > 500) process.exit(130);
      resolve();
    };
    process.on("SIGINT", stop).on("SIGTERM", stop);
  });
}
