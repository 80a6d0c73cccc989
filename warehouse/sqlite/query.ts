import type { RowChunk, RowStream } from '../../contracts/rows.ts';
import { tokenize } from '../../contracts/sql-tokens.ts';
import type { QueryScope, Snapshot } from '../driver.ts';
import { ONLY_READS, QueryError, unreachable } from '../errors.ts';
import type { QueryRequest, QuerySettings, QueryValue } from '../port.ts';
import { type Child, startChild } from '../../processes/child-process.ts';
import type { ChildPool } from '../../processes/pool.ts';
import { bindStatement } from '../query/statement.ts';
import type { Stored } from './cells.ts';
import { isWrittenNumber, MIXED } from './choices.ts';
import type { Order, Reply } from './child.ts';
import type { ReadJob } from './read.ts';

const MAX_MEMORY_MB = 512;

/** A child process that runs one query at a time. */
export type Reader = Child<Order, Reply>;

function startReader(): Reader {
  return startChild({
    entry: new URL('./child', import.meta.url),
    maxBytes: MAX_MEMORY_MB * 1024 * 1024,
    died: ({ outOfMemory, detail }) =>
      outOfMemory
        ? new QueryError('size_limit', `The query needs more than ${MAX_MEMORY_MB} MB of memory`)
        : unreachable(detail),
  });
}

interface Session {
  reader: Reader;
  /** No query is under way, so the child can be used again. */
  isIdle: boolean;
}

export async function startQuery(
  file: string,
  pool: ChildPool<Reader>,
  request: QueryRequest,
  scope: QueryScope,
): Promise<RowStream> {
  const job = jobOf(file, request);
  const session = { reader: pool.take(startReader), isIdle: false };
  scope.onEnd(() => (session.isIdle ? pool.giveBack(session.reader) : session.reader.kill()));
  return runJob(session, job, request.sql);
}

export async function beginSnapshot(
  file: string,
  pool: ChildPool<Reader>,
  settings: QuerySettings,
  scope: QueryScope,
): Promise<Snapshot> {
  const reader = pool.take(startReader);
  const session = { reader, isIdle: false };
  scope.onEnd(async () => {
    if (!session.isIdle) return reader.kill();
    await reader.ask('end snapshot');
    pool.giveBack(reader);
  });
  await ask(session, { beginSnapshot: file }, '');
  return { query: async (sql) => runJob(session, jobOf(file, { ...settings, sql }), sql) };
}

function jobOf(file: string, request: QueryRequest): ReadJob {
  const values = new Map<string, Stored>();
  const { text: sql } = bindStatement(request, 'sqlite', (name, value, _start, item) => {
    const key = item === undefined ? name : `${name}$${item}`;
    values.set(key, toStored(value));
    return `:${key}`;
  });
  // Some pragmas change the whole process as they are prepared, before anything can be checked.
  const [first] = tokenize(sql, 'sqlite');
  if (/^(pragma|explain)$/i.test(first?.text ?? '')) {
    throw new QueryError('sql', ONLY_READS, first?.start);
  }
  const { timeZone, limits, firstRows, forChoices } = request;
  return { file, sql, values: Object.fromEntries(values), timeZone, limits, firstRows, forChoices };
}

async function ask(session: Session, order: Order, sql: string): Promise<Reply> {
  session.isIdle = false;
  const reply = await session.reader.ask(order);
  session.isIdle = 'done' in reply || 'failure' in reply;
  if (!('failure' in reply)) return reply;
  throw new QueryError(reply.failure, reply.message, locate(reply.message, sql));
}

/** `written` is the SQL before its lists were spelt out. Errors point into that. */
async function runJob(session: Session, job: ReadJob, written: string): Promise<RowStream> {
  async function* chunks(): AsyncGenerator<RowChunk> {
    let rows = 0;
    let reply = await ask(session, 'next', written);
    while ('chunk' in reply) {
      // The child makes the next chunk while this one is used.
      const upcoming = ask(session, 'next', written);
      const settled = Promise.allSettled([upcoming]);
      rows += reply.chunk.rows;
      // The reader stops at a preview's last row. Let the child finish its query first, so that it
      // can be reused.
      if (rows === job.firstRows) await settled;
      yield reply.chunk;
      reply = await upcoming;
    }
  }

  const reply = await ask(session, job, written);
  return { columns: 'columns' in reply ? reply.columns : [], chunks: chunks() };
}

function toStored({ type, value, sqlType }: QueryValue): Stored {
  if (value === null) return null;
  if (type !== 'number' && !(sqlType === MIXED && isWrittenNumber(value))) return value;
  const whole = /^[+-]?\d+$/.test(value) ? BigInt(value) : undefined;
  return whole !== undefined && BigInt.asIntN(64, whole) === whole ? whole : Number(value);
}

/** SQLite names the word at fault but not its place, which is certain only if it occurs once. */
function locate(message: string, sql: string): number | undefined {
  const [, near, missing] =
    /^near "(.+)": syntax|^no such \w+: (?:\w+\.)*(\w+)$/.exec(message) ?? [];
  const found = [...tokenize(sql, 'sqlite')].filter(({ text }) => text === (near ?? missing));
  return found.length === 1 ? found[0]?.start : undefined;
}
