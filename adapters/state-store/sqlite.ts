import { openDatabase, type Database } from '../sqlite/database.ts';
import type { Counter, StateStore, Values } from './port.ts';
import { ERASING_PRAGMAS, sqliteErasure } from './sqlite-erasure.ts';
import { sqliteLogs } from './sqlite-logs.ts';

const MIGRATIONS = [
  `CREATE TABLE entries (
    space TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, expires INTEGER NOT NULL,
    PRIMARY KEY (space, key)
  ) STRICT;
  CREATE TABLE counters (key TEXT PRIMARY KEY, count REAL NOT NULL, expires INTEGER NOT NULL) STRICT;
  CREATE TABLE leases (name TEXT PRIMARY KEY, holder TEXT NOT NULL, expires INTEGER NOT NULL) STRICT;
  CREATE TABLE checkpoints (name TEXT PRIMARY KEY, position TEXT NOT NULL) STRICT;
  CREATE TABLE logs (
    id TEXT NOT NULL UNIQUE, time TEXT NOT NULL, level TEXT NOT NULL, role TEXT NOT NULL,
    message TEXT NOT NULL, requestId TEXT, context TEXT NOT NULL, search TEXT NOT NULL
  ) STRICT;
  CREATE INDEX logs_by_time ON logs (time);
  CREATE INDEX logs_by_level ON logs (level, time)`,
  // The defaults are the lifetimes to assume for older rows, which were stored without one.
  `ALTER TABLE entries ADD lifetime INTEGER;
  ALTER TABLE counters ADD lifetime INTEGER NOT NULL DEFAULT 3600000;
  ALTER TABLE leases ADD lifetime INTEGER NOT NULL DEFAULT 60000`,
];
const NEVER = Number.MAX_SAFE_INTEGER;
const PAGE = 500;
const LIVE_KEY = 'space = @space AND key = @key AND expires > @now';

/** Its statements are given the time as `@now`. */
type TimedDatabase = Database & { now(): number };

export function openSqliteStateStore(file: string, now = () => Date.now()): StateStore {
  const format = { migrations: MIGRATIONS, pragmas: ERASING_PRAGMAS };
  const durable = { ...openDatabase(file, { ...format, synced: true }), now };
  // For frequent writes whose loss in a power cut costs at most an early expiry or a log line.
  const quick = { ...openDatabase(file, { ...format, synced: false }), now };

  return {
    ...values(durable, quick),
    ...sqliteErasure(durable),
    ...leases(quick),
    ...sqliteLogs(quick),

    async increment(key, windowMs, by = 1) {
      const [counter] = await query<Counter>(
        durable,
        `INSERT INTO counters VALUES (@key, @by, @now + @ttl, @ttl) ON CONFLICT DO UPDATE SET
          count = iif(expires > @now, count + @by, @by),
          expires = iif(expires > @now, min(expires, excluded.expires), excluded.expires),
          lifetime = iif(expires > @now, lifetime, @ttl)
        RETURNING count, expires - @now AS resetsInMs`,
        { key, by, ttl: Math.ceil(windowMs) },
      );
      if (!counter) throw new Error(`Counter ${key} was not stored`);
      return counter;
    },

    async counter(key) {
      const text = `SELECT count, expires - @now AS resetsInMs FROM counters
        WHERE key = @key AND expires > @now`;
      return (await query<Counter>(quick, text, { key }))[0] ?? null;
    },

    async advanceCheckpoint(name, position) {
      const text = `INSERT INTO checkpoints VALUES (@name, @position)
        ON CONFLICT DO UPDATE SET position = @position WHERE position < @position`;
      await change(durable, text, { name, position });
    },

    async checkpoint(name) {
      const text = 'SELECT position FROM checkpoints WHERE name = @name';
      return (await query<{ position: string }>(quick, text, { name }))[0]?.position ?? null;
    },

    async purgeExpired() {
      for (const table of ['entries', 'counters', 'leases']) {
        await change(quick, `DELETE FROM ${table} WHERE expires <= @now`, {});
        const text = `UPDATE ${table} SET expires = @now + lifetime WHERE expires > @now + lifetime`;
        await change(quick, text, {});
      }
    },

    probe: quick.probe,

    async close() {
      await quick.close();
      await durable.close();
    },
  };
}

function values(durable: TimedDatabase, quick: TimedDatabase): Values {
  const upsert = `INSERT INTO entries VALUES (@space, @key, @value, coalesce(@now + @ttl, ${NEVER}), @ttl)
    ON CONFLICT DO UPDATE SET value = @value, expires = excluded.expires, lifetime = @ttl`;

  function write(text: string, ...[space, key, value, ttlMs]: Parameters<StateStore['set']>) {
    const ttl = ttlMs === undefined ? null : Math.ceil(ttlMs);
    return change(durable, text, { space, key, value: JSON.stringify(value ?? null), ttl });
  }

  async function one<T>(db: TimedDatabase, text: string, named: object): Promise<T | null> {
    const [row] = await query<{ value: string }>(db, text, named);
    return row ? (JSON.parse(row.value) as T) : null;
  }

  return {
    get: (space, key) => one(quick, `SELECT value FROM entries WHERE ${LIVE_KEY}`, { space, key }),
    take: (space, key) =>
      one(durable, `DELETE FROM entries WHERE ${LIVE_KEY} RETURNING value`, { space, key }),
    set: async (...entry) => void (await write(upsert, ...entry)),
    add: (...entry) => write(`${upsert} WHERE expires <= @now`, ...entry),

    touch(space, key, ttlMs) {
      const text = `UPDATE entries SET expires = @now + @ttl, lifetime = @ttl WHERE ${LIVE_KEY}`;
      return change(quick, text, { space, key, ttl: Math.ceil(ttlMs) });
    },

    async *entries<T>(space: string) {
      let after: string | undefined;
      for (;;) {
        const page = await query<{ key: string; value: string }>(
          quick,
          `SELECT key, value FROM entries
          WHERE space = @space AND key ${after === undefined ? '>=' : '>'} @after AND expires > @now
          ORDER BY key LIMIT ${PAGE}`,
          { space, after: after ?? '' },
        );
        for (const { key, value } of page) yield { key, value: JSON.parse(value) as T };
        if (page.length < PAGE) return;
        after = page.at(-1)?.key;
        await new Promise(setImmediate);
      }
    },
  };
}

function leases(
  db: TimedDatabase,
): Pick<StateStore, 'acquireLease' | 'releaseLease' | 'leaseHolder'> {
  return {
    acquireLease(name, holder, ttlMs) {
      const text = `INSERT INTO leases VALUES (@name, @holder, @now + @ttl, @ttl)
        ON CONFLICT DO UPDATE SET holder = @holder, expires = excluded.expires, lifetime = @ttl
        WHERE holder = @holder OR expires <= @now`;
      return change(db, text, { name, holder, ttl: Math.ceil(ttlMs) });
    },

    async releaseLease(name, holder) {
      const text = 'DELETE FROM leases WHERE name = @name AND holder = @holder';
      await change(db, text, { name, holder });
    },

    async leaseHolder(name) {
      const text = 'SELECT holder FROM leases WHERE name = @name AND expires > @now';
      return (await query<{ holder: string }>(db, text, { name }))[0]?.holder ?? null;
    },
  };
}

function query<Row>(db: TimedDatabase, text: string, named: object): Promise<Row[]> {
  return db.run(() => db.sql<Row>(text).all({ ...named, now: db.now() }));
}

/** Says whether the statement changed a row. */
function change(db: TimedDatabase, text: string, named: object): Promise<boolean> {
  return db.run(() => db.sql(text).run({ ...named, now: db.now() }).changes > 0);
}
