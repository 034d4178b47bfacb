import { useState, type ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { describeProgress } from "../../../../shared/backtest/describe.ts";
import { DEFAULT_DAYS } from "../../../../shared/backtest/progress.ts";
import { MAX_MBOX_BYTES } from "../../contract/backtests.ts";
import { call, upload } from "../api/client.ts";
import { useApi } from "../api/hooks.ts";
import { ChoiceField, NumberField, SelectField, TextField } from "../components/fields.tsx";
import { Form } from "../components/form.tsx";
import { Card, Page } from "../components/page.tsx";
import { Loaded } from "../components/states.tsx";
import { Table } from "../components/table.tsx";
import { Ago } from "../components/time.tsx";
import { formatBytes, plural } from "../format.ts";
import { useDesk } from "../shell/desk.ts";

export default function Backtests(): ReactNode {
  const query = useApi("listBacktests", undefined, { everyMs: 3000 });
  return (
    <Page
      title="Backtests"
      description="How Triagedesk would have handled your past mail, beside what your team really did."
    >
      {useDesk().me.role === "admin" && <Start />}
      <Card title="Earlier backtests">
        <Loaded query={query}>
          {({ items }) => (
            <Table
              rows={items}
              empty="None yet."
              columns={[
                {
                  title: "Mail",
                  cell: ({ id, file, mailbox }) => <Link href={`/backtests/${id}`}>{file ?? mailbox}</Link>,
                },
                {
                  title: "State",
                  cell: (row) =>
                    row.phase === "done"
                      ? plural(row.messages, "message")
                      : row.stopped
                        ? "Stopped"
                        : describeProgress(row),
                },
                { title: "Started", end: true, cell: ({ createdAt }) => <Ago time={createdAt} /> },
              ]}
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}

function Start(): ReactNode {
  const { mailboxes, hasModel } = useDesk();
  const [, navigate] = useLocation();
  const [source, setSource] = useState(mailboxes.length > 0 ? "mailbox" : "export");
  const [mailbox, setMailbox] = useState(mailboxes[0]?.address ?? "");
  const [days, setDays] = useState<number | undefined>(DEFAULT_DAYS);
  const [file, setFile] = useState<File>();

  async function start(): Promise<void> {
    if (source === "mailbox")
      return navigate(`/backtests/${(await call("startBacktest", { mailbox, days })).id}`);
    if (file!.size > MAX_MBOX_BYTES) {
      throw new Error(
        `The console takes up to ${formatBytes(MAX_MBOX_BYTES)}. For a larger file, run: triagedesk backtest --mbox FILE`,
      );
    }
    const { id } = await upload("importBacktest", { mailbox, file: file!.name.slice(-200) }, file!);
    navigate(`/backtests/${id}`);
  }

  return (
    <Card
      title="New backtest"
      description={`It sends nothing, refunds nothing and changes no flag.${hasModel ? " You will see the language model's cost before any is spent." : ""}`}
    >
      <Form submit="Start" onSubmit={start}>
        {mailboxes.length > 0 && (
          <ChoiceField
            label="Read"
            value={source}
            onChange={setSource}
            options={[
              { value: "mailbox", label: "A connected mailbox", hint: "Its inbox, archive and Sent folder" },
              { value: "export", label: "An mbox export", hint: "With the team's sent mail in it" },
            ]}
          />
        )}
        {source === "mailbox" ? (
          <div className="columns">
            <SelectField
              label="Mailbox"
              value={mailbox}
              onChange={setMailbox}
              options={mailboxes.map(({ address }) => ({ value: address, label: address }))}
            />
            <NumberField label="Days" required min={1} max={3650} step={1} value={days} onChange={setDays} />
          </div>
        ) : (
          <div className="columns">
            <div className="field">
              <label htmlFor="export">File</label>
              <input
                id="export"
                type="file"
                required
                onChange={(event) => setFile(event.target.files?.[0])}
              />
            </div>
            <TextField
              label="Support address"
              hint="Mail from it counts as the team's answers."
              type="email"
              required
              value={mailbox}
              onChange={setMailbox}
            />
          </div>
        )}
      </Form>
    </Card>
  );
}
