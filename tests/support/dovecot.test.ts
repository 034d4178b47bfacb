import { existsSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { aRawMail } from "./builders.ts";
import { startDovecot } from "./dovecot.ts";
import { describeWith } from "./installed.ts";
import { isListening } from "./programs.ts";

describeWith(["dovecot"], "the tests' IMAP server", () => {
  test("takes mail again after it was killed with a lock in hand", async () => {
    const imap = await startDovecot();
    onTestFinished(() => imap.stop());
    await imap.deliver(aRawMail());
    await imap.halt();
    expect(await isListening(imap.port)).toBe(false);
    const lock = join(dirname(imap.ca), "mail/support@example.test/Maildir/dovecot-uidlist.lock");
    writeFileSync(lock, "");
    await imap.start();
    expect(existsSync(lock)).toBe(false);
    await imap.deliver(aRawMail());
    expect(await imap.messages()).toHaveLength(2);
  });
});
