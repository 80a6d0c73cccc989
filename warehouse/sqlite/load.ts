import { LoadError } from '../errors.ts';
import {
  type LoadSession,
  type Removed,
  requireTable,
  SAMPLE_ROWS,
  type Target,
  targetOf,
} from '../load/session.ts';
import { quoteName } from '../names.ts';
import type { LoadRequest, LoadRow } from '../port.ts';
import { MAX_REASON_LENGTH } from '../shorten.ts';
import { cellWriter, type Stored } from './cells.ts';
import { beginWriting, connect, type Connection, orLoadError } from './connection.ts';
import { cascadesOf, checkParentsAtOnce, countDeferredOrphans } from './foreign-keys.ts';
import { hashMatches } from './row-hashes.ts';
import { findTable, primaryKeyOf } from './schema.ts';
import { keyCondition, valuesOf, writeRows } from './write.ts';

/** Made and dropped inside the transaction, so that finding a key never scans the table. */
const KEY_INDEX = 'almanac_upload_key';

export async function beginLoad(file: string, request: LoadRequest): Promise<LoadSession> {
  const database = connect(file);
  try {
    await orLoadError(() => beginWriting(database));
    return await orLoadError(() => openSession(database, request));
  } catch (error) {
    database.close();
    throw error;
  }
}

function openSession(database: Connection, request: LoadRequest): LoadSession {
  const table = requireTable(findTable(database, request.table), request.table);
  const target = targetOf(table, request);
  const name = quoteName(table.name);
  const isUpsert = request.mode === 'upsert';

  checkParentsAtOnce(database, table.name, isUpsert ? target.columns.map((c) => c.name) : []);
  const keyNames = target.keys.map((key) => key.name);
  const primaryKey = primaryKeyOf(database, table.name);
  const isIndexed = primaryKey.length > 0 && primaryKey.every((part) => keyNames.includes(part));
  if (keyNames.length && !isIndexed) {
    database.exec(`CREATE INDEX ${KEY_INDEX} ON ${name} (${keyNames.map(quoteName).join()})`);
  }
  const countOrphans = (): number =>
    request.mode === 'insert' ? 0 : countDeferredOrphans(database, table.name);
  const orphansBefore = countOrphans();

  return {
    target,
    isSameValue: (column, first, second) =>
      orLoadError(() => {
        const sql = `SELECT ${quoteName(column.name)} FROM ${name} WHERE 0 UNION SELECT ? UNION SELECT ?`;
        return database.prepare(sql).all(first, second).length === 1;
      }),
    cascades: () => orLoadError(() => cascadesOf(database, table.name)),
    hashMatches: (rows) => orLoadError(() => hashMatches(database, name, target, rows)),
    remove: (rows) => orLoadError(() => remove(database, name, target, rows, request.timeZone)),
    write: (rows) =>
      orLoadError(() => {
        const written = writeRows(database, table.name, target, isUpsert, rows);
        if (written.refused.length || countOrphans() <= orphansBefore) return written;
        throw new LoadError(`Other rows still refer to rows of ${table.name} that would be gone`);
      }),
    commit: () =>
      orLoadError(() => void database.exec(`DROP INDEX IF EXISTS ${KEY_INDEX}; COMMIT`)),
    close: async () => void database.close(),
  };
}

/** Selects no more of a value than a sample shows. `substr` would turn a number into text. */
function sampleSql(column: string): string {
  const length = MAX_REASON_LENGTH + 1;
  return `iif(length(${column}) > ${length}, substr(${column}, 1, ${length}), ${column})`;
}

function remove(
  database: Connection,
  table: string,
  target: Target,
  rows: readonly LoadRow[],
  timeZone = 'UTC',
): Removed {
  const from = `FROM ${table} WHERE ${keyCondition(target)}`;
  const names = target.columns.map(({ name }) => sampleSql(quoteName(name))).join();
  const select = database.prepare<[Stored[]], Stored[]>(`SELECT ${names} ${from} LIMIT ?`);
  select.raw().safeIntegers();
  const erase = database.prepare(`DELETE ${from}`);
  const writers = target.columns.map(({ declaredType }) => cellWriter(declaredType, timeZone));
  const removed: Removed = { deleted: 0, deletedSample: [] };

  for (const row of rows) {
    const key = valuesOf(target.keys, row);
    const wanted = SAMPLE_ROWS - removed.deletedSample.length;
    for (const found of wanted ? select.all([...key, wanted]) : []) {
      removed.deletedSample.push(writers.map((write, index) => write(found[index] ?? null)));
    }
    removed.deleted += erase.run(key).changes;
  }
  return removed;
}
