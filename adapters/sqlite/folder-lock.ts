import { accessSync, constants, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { messageOf } from '../../contracts/errors.ts';
import { codeOf } from '../faults.ts';

function openLock(folder: string): Sqlite.Database {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    accessSync(folder, constants.W_OK);
    return new Sqlite(join(folder, 'server.lock'), { timeout: 1000 });
  } catch (cause) {
    throw new Error(`The data folder ${folder} (DATA_DIR) cannot be used: ${messageOf(cause)}`, {
      cause,
    });
  }
}

/**
 * Claims a data folder for this process, and gives the function that frees it. SQLite's lock is
 * the operating system's, so it ends with the process, however that ends.
 */
export function lockFolder(folder: string): () => void {
  const db = openLock(folder);
  try {
    db.pragma('journal_mode = MEMORY');
    db.exec('BEGIN EXCLUSIVE');
  } catch (cause) {
    db.close();
    if (codeOf(cause) !== 'SQLITE_BUSY') throw cause;
    throw new Error(
      `Another Almanac server is already using the data folder ${folder} (DATA_DIR)`,
      { cause },
    );
  }
  return () => void db.close();
}
