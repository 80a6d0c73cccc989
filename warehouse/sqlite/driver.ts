import { mkdirSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import Database from 'better-sqlite3';
import { createTableSql } from '../create-table.ts';
import type { Driver } from '../driver.ts';
import type { Probe } from '../port.ts';
import { unreachable } from '../unreachable.ts';
import { beginWriting, orLoadError, withConnection } from './connection.ts';
import { beginLoad } from './load.ts';
import { createReaderPool, startQuery } from './query.ts';
import { findTable, listTables } from './schema.ts';

const PROBE = `
  SELECT 'SQLite ' || sqlite_version() AS version, page_count * page_size AS sizeBytes
  FROM pragma_page_count, pragma_page_size`;

export function sqliteDriver(path: string): Driver {
  const file = resolve(path);
  createIfMissing(file);
  const pool = createReaderPool();
  return {
    dialect: 'sqlite',
    startQuery: (request, scope) => startQuery(file, pool, request, scope),
    beginLoad: (request) => beginLoad(file, request),
    tables: () => withConnection(file, listTables),
    table: (name) => withConnection(file, (database) => findTable(database, name)),
    createTable: (name, columns, keyColumns) =>
      withConnection(file, (database) =>
        orLoadError(async () => {
          const sql = createTableSql('sqlite', name, columns, keyColumns);
          await beginWriting(database);
          database.exec(`${sql}; COMMIT`);
        }),
      ),
    // There are no accounts: reports open the file read-only.
    inspectAccount: async () => [],
    probe: () => withConnection(file, (database) => database.prepare(PROBE).get() as Probe),
    close: pool.close,
  };
}

/** In WAL mode, reports and a load do not wait for each other. */
function createIfMissing(file: string): void {
  try {
    mkdirSync(dirname(file), { recursive: true });
    new Database(file).exec('PRAGMA journal_mode = WAL').close();
  } catch (error) {
    throw unreachable(error);
  }
}
