import { isDeepStrictEqual } from "node:util";
import { lockName, type Database, type Queryable } from "../database/database.ts";
import { TriagedeskError } from "../errors.ts";
import type { Log } from "../log.ts";
import { repeat, type Stoppable } from "../repeat.ts";
import type { Secrets } from "../secrets.ts";
import { parseSettings, type Sections, type Settings } from "./settings.ts";

const POLL_INTERVAL_MS = 1000;

/** Kept apart, so that a section taken out of the file stops applying. */
interface Document {
  edited: Sections;
  file: Sections;
}

export interface SettingsVersion {
  version: number;
  settings: Settings;
  /** Sections that the settings file manages. */
  managed: string[];
}

export interface Authorship {
  author: string;
  note?: string;
  /** Refuse the change if the settings are no longer at this version. */
  expectedVersion?: number;
}

export interface SettingsStore extends Stoppable {
  /** At most a second old. The same object until the settings change. */
  current(): SettingsVersion;
  /** As stored now, for the last check before an effect. Pass `tx` inside a transaction. */
  fresh(tx?: Queryable): Promise<SettingsVersion>;
  /** Replaces whole sections, as a new version. */
  update(sections: Sections, by: Authorship): Promise<SettingsVersion>;
  /** Makes a new version from the console's sections as they were at `version`. */
  rollBack(version: number, by: Authorship): Promise<SettingsVersion>;
  read(version: number): Promise<SettingsVersion>;
  onChange(listener: (next: SettingsVersion) => void): void;
}

/** `file` replaces the sections that a settings file manages; undefined leaves them as stored. */
export async function openSettingsStore(
  { db, secrets, log }: { db: Database; secrets: Secrets; log: Log },
  file: Sections | undefined,
): Promise<SettingsStore> {
  const listeners: ((next: SettingsVersion) => void)[] = [];
  let current = present(0, { edited: {}, file: {} });

  async function load(
    tx: Queryable,
    condition: "=" | ">",
    version: number,
  ): Promise<(Document & { version: number }) | null> {
    const [row] = await tx.query<{ version: number; sealed: string }>(
      `SELECT version, sealed FROM settings_versions WHERE version ${condition} $1 ORDER BY version DESC LIMIT 1`,
      [version],
    );
    return row ? { ...(JSON.parse(secrets.open(row.sealed)) as Document), version: row.version } : null;
  }

  async function loadVersion(version: number): Promise<Document> {
    const document = await load(db, "=", version);
    if (!document) throw new TriagedeskError("not_found", `There is no settings version ${version}.`);
    return document;
  }

  async function fresh(tx: Queryable = db): Promise<SettingsVersion> {
    const newer = await load(tx, ">", current.version);
    if (newer && newer.version > current.version) {
      current = present(newer.version, newer);
      // Later, so that no listener runs inside the caller's transaction.
      setImmediate(() => listeners.forEach((listener) => listener(current)));
    }
    return current;
  }

  async function write(by: Authorship, change: (latest: Document) => Document): Promise<SettingsVersion> {
    await db.transaction(async (tx) => {
      await lockName(tx, "settings");
      const { version, ...latest } = (await load(tx, ">", 0)) ?? { version: 0, edited: {}, file: {} };
      if (by.expectedVersion !== undefined && by.expectedVersion !== version) {
        throw new TriagedeskError(
          "conflict",
          "Someone else has changed the settings. Reload them and try again.",
        );
      }
      const text = JSON.stringify(change(latest));
      const next = JSON.parse(text) as Document;
      if (version > 0 && isDeepStrictEqual(next, latest)) return;
      present(version + 1, next);
      await tx.query(
        "INSERT INTO settings_versions (version, sealed, author, note) VALUES ($1, $2, $3, $4)",
        [version + 1, secrets.seal(text), by.author, by.note ?? null],
      );
    });
    return fresh();
  }

  await write({ author: "settings file" }, (latest) => ({ ...latest, file: file ?? latest.file }));
  const polling = repeat("settings", POLL_INTERVAL_MS, log, fresh);

  return {
    current: () => current,
    fresh,
    update: (sections, by) =>
      write(by, (latest) => {
        const managed = Object.keys(sections).filter((name) => Object.hasOwn(latest.file, name));
        if (managed.length > 0) {
          throw new TriagedeskError(
            "managed_by_file",
            `Change ${managed.join(", ")} in the settings file, which manages it.`,
          );
        }
        return { ...latest, edited: { ...latest.edited, ...sections } };
      }),
    async rollBack(version, by) {
      const { edited } = await loadVersion(version);
      // Going back to older settings must not lift a pause, nor bring back an old one.
      return write({ note: `Rolled back to version ${version}`, ...by }, (latest) => ({
        ...latest,
        edited: { ...edited, paused: latest.edited.paused },
      }));
    },
    read: async (version) => present(version, await loadVersion(version)),
    onChange: (listener) => void listeners.push(listener),
    stop: () => polling.stop(),
  };
}

function present(version: number, { edited, file }: Document): SettingsVersion {
  return { version, settings: parseSettings({ ...edited, ...file }), managed: Object.keys(file) };
}
