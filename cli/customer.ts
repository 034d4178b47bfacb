import { pipeline } from "node:stream/promises";
import type { Command } from "commander";
import { audit } from "../services/console/access/audit-log.ts";
import { TriagedeskError } from "../shared/errors.ts";
import { describeHoldings } from "../shared/privacy/describe-holdings.ts";
import { countHoldings, findTicketIds, parseCustomer } from "../shared/privacy/find-customer.ts";
import { dataOption, type Flags } from "./flags.ts";
import { say } from "./terminal.ts";
import { requireInstallation, withStorage } from "./with-storage.ts";
import { writeOutput } from "./write-output.ts";

const OPERATOR = { actor: "command line" };

export function addCustomerCommands(program: Command): void {
  const customer = program.command("customer").description("Export or erase what is kept about one customer");
  customer
    .command("export")
    .description("Write everything that is kept about a customer as JSON")
    .argument("<address>", "the customer's address", parseCustomer)
    .argument("[file]", "a new file, or - for standard output", "-")
    .addOption(dataOption())
    .action(exportOne);
  customer
    .command("erase")
    .description("Delete everything that is kept about a customer")
    .argument("<address>", "the customer's address", parseCustomer)
    .option("--yes", "erase it; without this, only say what would go")
    .addOption(dataOption())
    .action(eraseOne);
}

async function exportOne(address: string, file: string, flags: Flags): Promise<void> {
  const { exportCustomer } = await import("../shared/privacy/export-customer.ts");
  const env = await requireInstallation(flags);
  let found = "";
  await writeOutput(file, (output) =>
    withStorage(env, async (db) => {
      found = describeHoldings(await countHoldings(db, address, await findTicketIds(db, address)));
      await audit(db, OPERATOR, "customer.exported");
      await pipeline(exportCustomer(db, address), output);
    }),
  );
  if (file !== "-") say(`Wrote ${file}, with ${found}.`);
}

async function eraseOne(address: string, flags: Flags & { yes?: boolean }): Promise<void> {
  const { eraseCustomer } = await import("../shared/privacy/erase-customer.ts");
  const env = await requireInstallation(flags);
  const erased = await withStorage(env, async (db) => {
    if (flags.yes) {
      return eraseCustomer({ db, env }, address, (tx, counts) =>
        audit(tx, OPERATOR, "customer.erased", counts),
      );
    }
    const found = describeHoldings(await countHoldings(db, address, await findTicketIds(db, address)));
    throw new TriagedeskError("unconfirmed", `This would erase ${found} for good. Add --yes to do it.`);
  });
  say(`Erased ${describeHoldings(erased)}.`);
  if (erased.mentionedIn.length > 0) {
    say(
      `These tickets of other people mention the address, and were kept: ${erased.mentionedIn.join(", ")}.`,
    );
  }
}
