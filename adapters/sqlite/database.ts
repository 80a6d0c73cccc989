import { closeSync, mkdirSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { Unavailable } from '../../contracts/errors.ts';
import { codeOf, diskFull, refuseNewerFormat } from '../faults.ts';

const LOCK_WAIT_MS = 15_000;
const LOCK_RETRY_MS = 5;
const CACHED_STATEMENTS = 500;

export interface Format {
  /** SQL that takes a file from each version to the next. The file's version is how many have run. */
  migrations: string[];
  /** Whether a commit waits for the disk. Without it, a power cut loses only the newest commits. */
  synced: boolean;
  /** Settings for the connection, such as `threads = 2`. They come before a new file's first write. */
  pragmas?: string[];
}

export interface Database {
  /** A prepared statement, kept for the next use of the same text. */
  sql<Row = unknown>(text: string): Sqlite.Statement<unknown[], Row>;
  /** Runs `work`, again if another process holds the lock, and names the faults users can mend. */
  run<T>(work: () => T): Promise<T>;
  /** As `run`, all or nothing. */
  transaction<T>(work: () => T): Promise<T>;
  probe(): Promise<{ bytes: number }>;
  close(): Promise<void>;
}

export function openDatabase(file: string, format: Format): Database {
  const db = connect(file, format);
  const statements = new Map<string, Sqlite.Statement>();
  const inTransaction = db.transaction((work: () => unknown) => work());

  function sql<Row>(text: string): Sqlite.Statement<unknown[], Row> {
    if (statements.size > CACHED_STATEMENTS) statements.clear();
    const statement = statements.get(text) ?? db.prepare(text);
    statements.set(text, statement);
    return statement as Sqlite.Statement<unknown[], Row>;
  }

  async function run<T>(work: () => T): Promise<T> {
    const deadline = performance.now() + LOCK_WAIT_MS;
    for (;;) {
      if (!db.open) throw new Unavailable('SQLite', new Error(`${file} is closed`));
      try {
        return work();
      } catch (error) {
        if (!isLocked(error) || performance.now() > deadline) throw explained(error);
      }
      await sleep(LOCK_RETRY_MS);
    }
  }

  const size = 'SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size';
  return {
    sql,
    run,
    transaction: <T>(work: () => T) => run(() => inTransaction.immediate(work) as T),
    probe: () => run(() => sql<{ bytes: number }>(size).get() ?? { bytes: 0 }),
    close: async () => void db.close(),
  };
}

function connect(file: string, { migrations, synced, pragmas = [] }: Format): Sqlite.Database {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  createPrivately(file);
  const db = new Sqlite(file, { timeout: LOCK_WAIT_MS });
  const version = (): number => db.pragma('user_version', { simple: true }) as number;
  const migrate = db.transaction(() => {
    for (const migration of migrations.slice(version())) db.exec(migration);
    db.pragma(`user_version = ${migrations.length}`);
  });
  try {
    refuseNewerFormat(file, version(), migrations.length);
    for (const pragma of pragmas) db.pragma(pragma);
    db.pragma('journal_mode = WAL');
    db.pragma(`synchronous = ${synced ? 'FULL' : 'NORMAL'}`);
    // macOS keeps a plain fsync in the drive's cache.
    db.pragma('fullfsync = ON');
    db.pragma('journal_size_limit = 67108864');
    if (version() < migrations.length) migrate.immediate();
    // SQLite's own wait for a lock would stop the event loop, so `run` does the waiting.
    db.pragma('busy_timeout = 0');
    return db;
  } catch (error) {
    db.close();
    if (codeOf(error) === 'SQLITE_NOTADB') {
      throw new Error(`${file} is not a SQLite database`, { cause: error });
    }
    throw explained(error);
  }
}

/** Never opens an existing file: closing it would drop the locks that this process holds on it. */
function createPrivately(file: string): void {
  try {
    closeSync(openSync(file, 'wx', 0o600));
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}

function isLocked(error: unknown): boolean {
  return String(codeOf(error)).startsWith('SQLITE_BUSY');
}

function explained(error: unknown): unknown {
  const code = String(codeOf(error));
  // The second is how a full disk shows when the WAL's index has to grow.
  if (code === 'SQLITE_FULL' || code === 'SQLITE_IOERR_SHMSIZE') return diskFull();
  if (isLocked(error) || code.startsWith('SQLITE_IOERR')) return new Unavailable('SQLite', error);
  return error;
}
