declare module "hoodiecrow-imap" {
  import type { Server } from "node:net";

  interface ImapServer {
    server: Server;
    setMaxListeners(count: number): void;
    /** `raw` has one character for each byte. */
    appendMessage(folder: string, flags: string[], date: Date | undefined, raw: string): void;
  }

  export default function hoodiecrow(options: object): ImapServer;
}
