import type { Database } from '../sqlite/database.ts';
import { staleRevision } from './append-rules.ts';
import { NO_STREAM, type NewEvent } from './port.ts';

export interface Append {
  stream: string;
  expectedRevision: number;
  events: NewEvent[];
}

/**
 * Gives a function that appends and answers with the last event's row id. Appends made in the same
 * turn of the event loop share one commit, and so one wait for the disk. They are stored in the
 * order of the calls, which a restore relies on.
 */
export function groupedAppends(db: Database): (append: Append) => Promise<number> {
  let open: { appends: Append[]; committed: Promise<(number | null)[]> } | null = null;

  async function commit(appends: Append[]): Promise<(number | null)[]> {
    await new Promise(setImmediate);
    open = null;
    return db.transaction(() => appends.map((append) => store(db, append)));
  }

  return async (append) => {
    if (!open) {
      const appends: Append[] = [];
      open = { appends, committed: commit(appends) };
    }
    const place = open.appends.push(append) - 1;
    const rowId = (await open.committed)[place];
    if (!rowId) throw staleRevision(append.stream, append.expectedRevision);
    return rowId;
  };
}

function store(db: Database, append: Append): number | null {
  const { stream, expectedRevision, events } = append;
  const newest = db
    .sql<{ revision: number | null }>(
      'SELECT max(revision) AS revision FROM events WHERE stream = ?',
    )
    .get(stream);
  if ((newest?.revision ?? NO_STREAM) !== expectedRevision) return storedEarlier(db, append);

  const insert = db.sql(
    'INSERT INTO events (stream, revision, id, type, data, metadata) VALUES (?, ?, ?, ?, ?, ?)',
  );
  let rowId = 0;
  for (const [index, { id, type, data, metadata }] of events.entries()) {
    const revision = expectedRevision + 1 + index;
    rowId = Number(insert.run(stream, revision, id, type, data, metadata).lastInsertRowid);
  }
  return rowId;
}

function storedEarlier(db: Database, { stream, expectedRevision, events }: Append): number | null {
  const stored = db
    .sql<{ id: string; position: number }>(
      'SELECT id, position FROM events WHERE stream = ? AND revision > ? ORDER BY revision LIMIT ?',
    )
    .all(stream, expectedRevision, events.length);
  const same = events.every((event, index) => stored[index]?.id === event.id);
  return same ? (stored.at(-1)?.position ?? null) : null;
}
