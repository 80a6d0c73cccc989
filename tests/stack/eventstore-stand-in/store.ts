import { randomUUID } from 'node:crypto';
import Database from 'better-sqlite3';

export interface ProposedEvent {
  id: string;
  type: string;
  contentType: string;
  data: Buffer;
  metadata: Buffer;
}

export interface StoredEvent extends ProposedEvent {
  position: number;
  stream: string;
  revision: number;
  /** Milliseconds since 1970. */
  created: number;
}

/** The revision of a stream that has no event yet. */
export const NO_STREAM = -1;

export type Expected = number | 'any' | 'exists';
export type Direction = 'forwards' | 'backwards';
export type AppendOutcome =
  { ok: true; revision: number; position: number } | { ok: false; revision: number };

export type Store = ReturnType<typeof openStore>;

const SCHEMA = `
  CREATE TABLE IF NOT EXISTS events (
    position INTEGER PRIMARY KEY,
    stream TEXT NOT NULL,
    revision INTEGER NOT NULL,
    id TEXT NOT NULL,
    type TEXT NOT NULL,
    contentType TEXT NOT NULL,
    data BLOB NOT NULL,
    metadata BLOB NOT NULL,
    created INTEGER NOT NULL,
    UNIQUE (stream, revision)
  )`;

/** The real positions are file offsets, so they advance by a record's size. */
const RECORD_OVERHEAD = 117;

export function sizeOf(event: ProposedEvent): number {
  return event.data.length + event.metadata.length + 2 * event.type.length;
}

/** Nothing is cached, so a test may change the `events` table while the server runs. */
export function openStore(file: string) {
  const db = new Database(file);
  db.pragma('journal_mode = WAL');
  // Enough to outlive kill -9, though not a power cut.
  db.pragma('synchronous = OFF');
  db.exec(SCHEMA);

  const select = (clause: string) =>
    db.prepare<unknown[], StoredEvent>(`SELECT * FROM events WHERE ${clause}`);
  const inStream = {
    forwards: select('stream = ? AND revision >= ? ORDER BY revision LIMIT ?'),
    backwards: select('stream = ? AND revision <= ? ORDER BY revision DESC LIMIT ?'),
  };
  // A position is the point just before its event, so reading back from it leaves that one out.
  const inAll = {
    forwards: select('position >= ? ORDER BY position LIMIT ?'),
    backwards: select('position < ? ORDER BY position DESC LIMIT ?'),
  };
  const atRevision = select('stream = ? AND revision = ?');
  const withId = select('stream = ? AND id = ?');
  const maxPosition = db.prepare<[], number | null>('SELECT max(position) FROM events').pluck();
  const maxRevision = db
    .prepare<[string], number | null>('SELECT max(revision) FROM events WHERE stream = ?')
    .pluck();
  const insert = db.prepare(`INSERT INTO events VALUES
    (@position, @stream, @revision, @id, @type, @contentType, @data, @metadata, @created)`);

  const lastPosition = (): number => maxPosition.get() ?? 0;
  const lastRevision = (stream: string): number => maxRevision.get(stream) ?? NO_STREAM;

  /** For each proposed event, the stored one that it would repeat. */
  function repeated(stream: string, expected: Expected, events: ProposedEvent[]) {
    return events.map(({ id }, index) => {
      if (typeof expected !== 'number') return withId.get(stream, id);
      const stored = atRevision.get(stream, expected + 1 + index);
      return stored?.id === id ? stored : undefined;
    });
  }

  function append(stream: string, expected: Expected, events: ProposedEvent[]): AppendOutcome {
    let revision = lastRevision(stream);
    if (expected !== revision) {
      const repeats = repeated(stream, expected, events);
      const last = repeats.at(-1);
      if (last && repeats.every(Boolean)) {
        return { ok: true, revision: last.revision, position: last.position };
      }
      const allowed = expected === 'any' || (expected === 'exists' && revision !== NO_STREAM);
      if (!allowed || repeats[0]) return { ok: false, revision };
    }
    let position = lastPosition();
    for (const event of events) {
      revision += 1;
      position += RECORD_OVERHEAD + sizeOf(event);
      insert.run({ ...event, position, stream, revision, created: Date.now() });
    }
    return { ok: true, revision, position };
  }

  return {
    db,
    lastPosition,
    lastRevision,
    append: db.transaction(append).immediate,
    readStream: (stream: string, direction: Direction, from: number, count: number) =>
      inStream[direction].all(stream, from, count),
    readAll: (direction: Direction, from: number, count: number) =>
      inAll[direction].all(from, count),
  };
}

export function appendSystemEvent(store: Store, stream: string, type: string): void {
  const body = { data: Buffer.from('{}'), metadata: Buffer.alloc(0) };
  const event = { id: randomUUID(), type, contentType: 'application/json', ...body };
  store.append(stream, store.lastRevision(stream), [event]);
}
