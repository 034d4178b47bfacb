import { useState, type ReactNode } from "react";
import { Link } from "wouter";
import { usePages } from "../api/hooks.ts";
import { Select } from "../components/fields.tsx";
import { Page } from "../components/page.tsx";
import { Loaded, ShowMore } from "../components/states.tsx";
import { Table } from "../components/table.tsx";
import { formatTime, words } from "../format.ts";
import { actorName, useDesk } from "../shell/desk.ts";

const KINDS = [
  { value: "", label: "Everything" },
  { value: "ticket.", label: "Tickets" },
  { value: "settings.", label: "Settings" },
  { value: "user.", label: "Users" },
  { value: "token.", label: "Tokens" },
  { value: "article.", label: "Articles" },
];

function describe(detail: Record<string, unknown>): string {
  return Object.entries(detail)
    .filter(([, value]) => value !== null)
    .map(
      ([name, value]) =>
        `${name}: ${typeof value === "string" ? value : JSON.stringify(value).replaceAll('"', "")}`,
    )
    .join(" · ");
}

export default function AuditLog(): ReactNode {
  const desk = useDesk();
  const [actor, setActor] = useState("");
  const [action, setAction] = useState("");
  const query = usePages("listAuditLog", { actor: actor || undefined, action: action || undefined });
  const people = [
    { value: "", label: "Everyone" },
    ...desk.users.map(({ email, name }) => ({ value: email, label: name })),
  ];
  return (
    <Page
      title="Audit log"
      description="Who changed or approved what."
      wide
      actions={
        <>
          <Select aria-label="Who" options={people} value={actor} onChange={setActor} />
          <Select aria-label="What" options={KINDS} value={action} onChange={setAction} />
        </>
      }
    >
      <div className="card">
        <Loaded query={query}>
          {(rows) => (
            <Table
              rows={rows}
              empty="Nothing is recorded."
              columns={[
                {
                  title: "When",
                  cell: ({ createdAt }) => <span className="number muted">{formatTime(createdAt)}</span>,
                },
                { title: "Who", cell: (entry) => actorName(desk, entry.actor) },
                { title: "What", cell: (entry) => words(entry.action) },
                {
                  title: "Ticket",
                  cell: ({ ticketId }) => ticketId && <Link href={`/tickets/${ticketId}`}>#{ticketId}</Link>,
                },
                {
                  title: "Detail",
                  cell: ({ detail }) => <span className="muted small anywhere">{describe(detail)}</span>,
                },
              ]}
            />
          )}
        </Loaded>
        <ShowMore query={query} />
      </div>
    </Page>
  );
}
