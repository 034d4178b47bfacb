import { destination, pino, stdTimeFunctions, type Logger } from "pino";
import { codeOf, messageOf } from "./errors.ts";

export type Log = Logger;

/** JSON lines on standard error, so that standard output stays free for a command's result. */
export function createLog(level: string): Log {
  return pino(
    {
      level,
      base: null,
      timestamp: stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }) },
      // Drivers hang rows, commands and credentials on their errors. Only these fields are logged.
      serializers: { err: (error: unknown) => ({ code: codeOf(error), message: messageOf(error) }) },
    },
    destination({ fd: 2, sync: true }),
  );
}
