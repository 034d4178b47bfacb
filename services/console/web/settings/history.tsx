import { useState, type ReactNode } from "react";
import { change, useApi, usePages } from "../api/hooks.ts";
import { Badge } from "../components/badge.tsx";
import { Button } from "../components/button.tsx";
import { FormDialog } from "../components/dialog.tsx";
import { Loaded, ShowMore } from "../components/states.tsx";
import { Table } from "../components/table.tsx";
import { formatTime } from "../format.ts";
import { actorName, useDesk } from "../shell/desk.ts";
import { SettingsPage, useStored } from "./editing.tsx";

export default function History(): ReactNode {
  return (
    <SettingsPage
      title="History"
      description="Every change of the settings makes a version, and you can go back to any."
    >
      <Versions />
    </SettingsPage>
  );
}

function Versions(): ReactNode {
  const desk = useDesk();
  const current = useStored().version;
  const query = usePages("listSettingsVersions", {});
  const [compared, setCompared] = useState<number | null>(null);
  return (
    <div className="card">
      <Loaded query={query}>
        {(rows) => (
          <Table
            rows={rows}
            empty="There is no version."
            columns={[
              { title: "Version", cell: ({ version }) => version },
              { title: "When", cell: ({ createdAt }) => formatTime(createdAt) },
              { title: "Who", cell: ({ author }) => actorName(desk, author) },
              { title: "Note", cell: ({ note }) => note },
              {
                title: "Compare",
                hideTitle: true,
                end: true,
                cell: ({ version }) =>
                  version === current ? (
                    <Badge tone="good">In use</Badge>
                  ) : (
                    <Button onClick={() => setCompared(version)}>Compare</Button>
                  ),
              },
            ]}
          />
        )}
      </Loaded>
      <ShowMore query={query} />
      {compared !== null && <Comparison version={compared} onClose={() => setCompared(null)} />}
    </div>
  );
}

/** Each setting by its path. An item of a list goes by its own name where it has one. */
function flatten(value: unknown, path = ""): [string, string][] {
  const isNested =
    typeof value === "object" && value !== null && !(Array.isArray(value) && typeof value[0] !== "object");
  if (!isNested) return [[path.slice(1), JSON.stringify(value)]];
  return Object.entries(value).flatMap(([key, item]: [string, { id?: string; address?: string } | null]) =>
    flatten(item, `${path}.${Array.isArray(value) ? (item?.id ?? item?.address ?? key) : key}`),
  );
}

function Comparison({ version, onClose }: { version: number; onClose: () => void }): ReactNode {
  const now = new Map(flatten(useStored().settings));
  const query = useApi("getSettingsVersion", { version });
  return (
    <FormDialog
      title={`Version ${version}`}
      wide
      submit={`Go back to version ${version}`}
      onSubmit={() =>
        change("rollBackSettings", { version }, "getSettings", "getWorkspace", "listSettingsVersions")
      }
      onClose={onClose}
    >
      <Loaded query={query}>
        {({ settings }) => {
          const then = new Map(flatten(settings));
          return (
            <Table
              rows={[...new Set([...then.keys(), ...now.keys()])].filter(
                (path) => path !== "paused" && then.get(path) !== now.get(path),
              )}
              empty="Secrets aside, it is the same as the version in use."
              columns={[
                { title: "Setting", cell: (path) => <code>{path}</code> },
                { title: "Then", cell: (path) => <code>{then.get(path) ?? "unset"}</code> },
                { title: "Now", cell: (path) => <code>{now.get(path) ?? "unset"}</code> },
              ]}
            />
          );
        }}
      </Loaded>
    </FormDialog>
  );
}
