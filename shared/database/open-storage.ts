import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import pg from "pg";
import type { Environment } from "../environment.ts";
import { messageOf, TriagedeskError } from "../errors.ts";
import type { Log } from "../log.ts";
import { repeat, type Stoppable } from "../repeat.ts";
import { createDatabase, type Database, type Pool } from "./database.ts";
import { lockDataFolder } from "./lock-data-folder.ts";
import { migrate } from "./migrate.ts";

const SESSION = {
  // BullMQ's SQL is unqualified too.
  search_path: "triagedesk,bullmq",
  timezone: "UTC",
  jit: "off",
  // The default is for spinning disks. With it, a plan made while a table is small goes on reading all of it.
  random_page_cost: "1.1",
};
const VACUUM_INTERVAL_MS = 60_000;

export interface Storage extends Stoppable {
  db: Database;
  pool: Pool;
}

/** PostgreSQL when DATABASE_URL is set, else PGlite in the data folder; migrated either way. */
export async function openStorage(env: Environment, log: Log): Promise<Storage> {
  const storage = env.databaseUrl
    ? await openPostgres(env.databaseUrl, log)
    : await openEmbedded(env.dataDir, log);
  try {
    await migrate(storage.db);
  } catch (error) {
    await storage.stop();
    throw error;
  }
  return storage;
}

/** Looks without migrating. */
export async function holdsInstallation(databaseUrl: string, log: Log): Promise<boolean> {
  const storage = await openPostgres(databaseUrl, log);
  try {
    return (await storage.db.query("SELECT FROM pg_namespace WHERE nspname = 'triagedesk'")).length > 0;
  } finally {
    await storage.stop();
  }
}

async function openPostgres(connectionString: string, log: Log): Promise<Storage> {
  const pool = new pg.Pool({
    connectionString,
    options: Object.entries(SESSION)
      .map(([name, value]) => `-c ${name}=${value}`)
      .join(" "),
    max: 12,
    connectionTimeoutMillis: 20_000,
    keepAlive: true,
  });
  // Without these listeners a database restart would end the process. The query in hand fails by itself.
  pool.on("connect", (client) =>
    client.on("error", (err) => log.warn({ err }, "Lost a database connection")),
  );
  // BullMQ adds a listener for each of its queues and workers.
  pool.setMaxListeners(0).on("error", () => undefined);
  try {
    await pool.query("SELECT 1");
  } catch (cause) {
    await pool.end();
    throw new TriagedeskError(
      "database_unreachable",
      `Cannot connect to PostgreSQL: ${messageOf(cause)}. Check DATABASE_URL.`,
      { cause },
    );
  }
  return { db: createDatabase(pool), pool, stop: () => pool.end() };
}

async function openEmbedded(dataDir: string, log: Log): Promise<Storage> {
  const { EmbeddedPool } = await import("./embedded-pool.ts");
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  } catch (cause) {
    throw new TriagedeskError(
      "bad_data_folder",
      `Cannot make the data folder: ${messageOf(cause)}. Choose another with --data.`,
      { cause },
    );
  }
  const unlock = await lockDataFolder(dataDir);
  const folder = join(dataDir, "database");
  if (!existsSync(folder)) {
    // Made aside and renamed, so that a first start that is cut short leaves no half-made database.
    const unfinished = `${folder}.new`;
    rmSync(unfinished, { recursive: true, force: true });
    await (await EmbeddedPool.open(unfinished, SESSION)).end();
    renameSync(unfinished, folder);
  }
  const pool = await EmbeddedPool.open(folder, SESSION);
  const db = createDatabase(pool);
  const vacuuming = repeat("vacuum", VACUUM_INTERVAL_MS, log, () => vacuumChangedTables(db));
  return {
    db,
    pool,
    async stop() {
      await vacuuming.stop();
      await pool.end();
      await unlock();
    },
  };
}

/** PGlite has no autovacuum. The thresholds are PostgreSQL's own. */
async function vacuumChangedTables(db: Database): Promise<void> {
  const tables = await db.query<{ name: string }>(
    `SELECT relid::regclass::text AS name FROM pg_stat_user_tables
     WHERE n_dead_tup > 50 + 0.2 * n_live_tup OR n_mod_since_analyze > 50 + 0.1 * n_live_tup`,
  );
  for (const { name } of tables) await db.query(`VACUUM (ANALYZE) ${name}`);
}
