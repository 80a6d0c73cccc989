import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { LoadError, unreachable } from '../errors.ts';
import { LOCK_WAIT_SECONDS } from '../load/session.ts';

export type Connection = Database.Database;

const RETRY_MS = 25;

export function connect(file: string): Connection {
  try {
    return new Database(file, { fileMustExist: true });
  } catch (error) {
    throw unreachable(error);
  }
}

export async function withConnection<T>(
  file: string,
  work: (database: Connection) => T | Promise<T>,
): Promise<T> {
  const database = connect(file);
  try {
    return await work(database);
  } finally {
    database.close();
  }
}

/** Starts a transaction that is synced at commit, and waits for other writers without blocking. */
export async function beginWriting(database: Connection): Promise<void> {
  database.exec('PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA busy_timeout = 0');
  const deadline = Date.now() + LOCK_WAIT_SECONDS * 1000;
  for (;;) {
    try {
      database.exec('BEGIN IMMEDIATE');
      return;
    } catch (error) {
      if (!sqliteCode(error).startsWith('SQLITE_BUSY') || Date.now() > deadline) throw error;
      await sleep(RETRY_MS);
    }
  }
}

export function sqliteCode(error: unknown): string {
  return error instanceof Database.SqliteError ? error.code : '';
}

/** Runs a step of a write, and reports SQLite's refusal of it as a `LoadError`. */
export async function orLoadError<T>(step: () => T | Promise<T>): Promise<T> {
  try {
    return await step();
  } catch (error) {
    throw error instanceof Database.SqliteError ? new LoadError(error.message) : error;
  }
}
