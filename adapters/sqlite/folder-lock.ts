import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { codeOf } from '../faults.ts';

/**
 * Claims a data folder for this process, and gives the function that frees it. SQLite's lock is
 * the operating system's, so it ends with the process, however that ends.
 */
export function lockFolder(folder: string): () => void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const db = new Sqlite(join(folder, 'server.lock'), { timeout: 1000 });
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
