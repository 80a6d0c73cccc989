import { openDatabase } from '../sqlite/database.ts';
import { checkAppend } from './append-rules.ts';
import { START, type EventLog, type Position, type StoredEvent } from './port.ts';
import { groupedAppends } from './sqlite-appends.ts';

const MIGRATIONS = [
  `CREATE TABLE events (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    stream TEXT NOT NULL,
    revision INTEGER NOT NULL,
    id TEXT NOT NULL,
    type TEXT NOT NULL,
    data TEXT NOT NULL,
    metadata TEXT NOT NULL,
    UNIQUE (stream, revision)
  ) STRICT`,
];
const BATCH = 1000;
const POSITION_DIGITS = 16;
/** How soon a subscriber notices what another process appended. */
const POLL_MS = 250;

type Row = [number, string, number, string, string, string, string];

export function openSqliteEventLog(file: string): EventLog {
  const db = openDatabase(file, { migrations: MIGRATIONS, synced: true });
  const appendGrouped = groupedAppends(db);
  const sleepers = new Set<() => void>();
  let appends = 0;

  function select(clause: string, ...values: unknown[]): Promise<StoredEvent[]> {
    const text = `SELECT position, stream, revision, id, type, data, metadata FROM events ${clause}`;
    return db.run(() => {
      const rows = db.sql<Row>(text).raw();
      return rows.all(...values).map(toEvent);
    });
  }

  async function* readAll(range: { after?: Position; until?: Position } = {}) {
    const until = Number(range.until ?? (await end()));
    let after = Number(range.after ?? START);
    while (after < until) {
      const clause = `WHERE position > ? AND position <= ? ORDER BY position LIMIT ${BATCH}`;
      const batch = await select(clause, after, until);
      if (batch.length > 0) yield batch;
      if (batch.length < BATCH) return;
      after = Number(batch.at(-1)?.position);
      await new Promise(setImmediate);
    }
  }

  async function end(): Promise<Position> {
    const newest = await db.run(() =>
      db.sql<number | null>('SELECT max(position) FROM events').pluck().get(),
    );
    return newest ? toPosition(newest) : START;
  }

  function nextAppend(signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(wake, POLL_MS);
      function wake(): void {
        clearTimeout(timer);
        sleepers.delete(wake);
        signal.removeEventListener('abort', wake);
        resolve();
      }
      sleepers.add(wake);
      signal.addEventListener('abort', wake);
    });
  }

  return {
    async append(stream, expectedRevision, events) {
      checkAppend(stream, events);
      const rowId = await appendGrouped({ stream, expectedRevision, events });
      appends += 1;
      for (const wake of sleepers) wake();
      return toPosition(rowId);
    },

    async readStream(stream, { from = 0, limit = Infinity } = {}) {
      const clause = 'WHERE stream = ? AND revision >= ? ORDER BY revision LIMIT ?';
      const events: StoredEvent[] = [];
      for (;;) {
        const next = (events.at(-1)?.revision ?? from - 1) + 1;
        const batch = await select(clause, stream, next, Math.min(BATCH, limit - events.length));
        events.push(...batch);
        if (batch.length < BATCH) return events;
        await new Promise(setImmediate);
      }
    },

    async lastEvent(stream) {
      const [event] = await select('WHERE stream = ? ORDER BY revision DESC LIMIT 1', stream);
      return event ?? null;
    },

    async *subscribe(after, signal) {
      while (!signal.aborted) {
        const appendsBefore = appends;
        for await (const batch of readAll({ after })) {
          if (signal.aborted) return;
          after = batch.at(-1)?.position ?? after;
          yield batch;
        }
        if (appends === appendsBefore && !signal.aborted) await nextAppend(signal);
      }
    },

    readAll,
    end,
    probe: db.probe,
    close: db.close,
  };
}

function toPosition(rowId: number): Position {
  return String(rowId).padStart(POSITION_DIGITS, '0');
}

function toEvent([rowId, stream, revision, id, type, data, metadata]: Row): StoredEvent {
  return { position: toPosition(rowId), stream, revision, id, type, data, metadata };
}
