import type { RowChunk } from '../../contracts/rows.ts';
import type { QueryScope, Snapshot } from '../driver.ts';
import { QueryError, transientFailure } from '../errors.ts';
import type { QuerySettings } from '../port.ts';
import type { Account } from '../url.ts';
import { bind, command, openSession, runStatement, type Session } from './query.ts';

/**
 * A table that the statement has locked, and whose file is not the one that the snapshot knows.
 * `pg_class` is read as of the snapshot, while the functions answer as of now. Views have no file,
 * the server's own catalogs have the file 0, and a new index changes no result.
 */
const REWRITTEN_TABLE = `
  SELECT l.relation::pg_catalog.regclass::text AS name
  FROM pg_catalog.pg_locks l LEFT JOIN pg_catalog.pg_class c ON c.oid = l.relation
  WHERE l.pid = pg_catalog.pg_backend_pid() AND l.locktype = 'relation'
    AND pg_catalog.pg_relation_filenode(l.relation) IS NOT NULL
    AND (c.oid IS NULL OR c.relfilenode NOT IN (0, pg_catalog.pg_relation_filenode(l.relation)))
    AND pg_catalog.pg_get_indexdef(l.relation) IS NULL
  LIMIT 1`;

export async function beginSnapshot(
  account: Account,
  settings: QuerySettings,
  scope: QueryScope,
): Promise<Snapshot> {
  const begin = 'BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY';
  const session = await openSession(account, settings, scope, begin);
  // The first SELECT takes the snapshot.
  const taken = await currentSnapshot(session);
  await command(session, 'SAVEPOINT untouched');

  async function* thenUndo(chunks: AsyncIterable<RowChunk>): AsyncGenerator<RowChunk> {
    yield* chunks;
    await refuseRewrittenTables(session);
    // Closes the cursor, and undoes what the statement set: the role, the zone, the search path.
    await command(session, 'ROLLBACK TO untouched');
    // Up to version 15, `set_config` can reset the isolation level, and the snapshot is then lost.
    if ((await currentSnapshot(session)) === taken) return;
    throw new QueryError('sql', "A query may not change the transaction's isolation level");
  }

  return {
    async query(sql) {
      const statement = bind({ ...settings, sql });
      const { columns, chunks } = await runStatement(session, statement, settings);
      return { columns, chunks: thenUndo(chunks) };
    },
  };
}

async function currentSnapshot(session: Session): Promise<string> {
  const { rows } = await command(session, 'SELECT txid_current_snapshot()::text AS id');
  return (rows[0] as { id: string }).id;
}

/** To an older snapshot, a table that was truncated and filled again, or made anew, looks empty. */
async function refuseRewrittenTables(session: Session): Promise<void> {
  const { rows } = await command(session, REWRITTEN_TABLE);
  const [table] = rows as { name: string }[];
  if (!table) return;
  throw transientFailure(`The table ${table.name} was emptied or rebuilt while the report ran`);
}
