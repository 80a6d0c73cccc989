import { withConnection } from './connection.ts';

/** Copies the warehouse as of one moment, while loads and reports go on. */
export async function snapshotSqlite(file: string, target: string): Promise<void> {
  await withConnection(file, async (database) => {
    // Without an open read transaction, each write by another process would restart the copy.
    database.exec('BEGIN; SELECT count(*) FROM sqlite_schema');
    await database.backup(target);
  });
}
