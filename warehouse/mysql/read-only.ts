import { ONLY_READS, QueryError, transientFailure, unreachable, USE_NAMES } from '../errors.ts';
import { rowTooLarge } from '../query/limits.ts';
import type { Statement } from '../query/statement.ts';
import { type Connection, isRefusal, isTransient, prepare } from './connection.ts';
import { type FilledStatement, withoutValues } from './placeholders.ts';
import { isOversized } from './size-limits.ts';

/**
 * Errors for ambiguous, repeated and over-long column names. They arise only in a derived table, so
 * they are ignored.
 */
const HARMLESS = [1052, 1059, 1060, 1166];

/**
 * Has the server confirm that the statement is a plain query, by preparing it as a derived table.
 * A read-only transaction alone lets DDL, `SET` and `INTO OUTFILE` through.
 */
export async function requireReadOnly(
  connection: Connection,
  { text: sql, markers }: FilledStatement,
): Promise<void> {
  // Preparing runs nothing, and gives the errors that point into the user's own text.
  const found = await prepare(connection, sql);
  if (found.length > markers.length) throw new QueryError('sql', USE_NAMES);
  try {
    await prepare(connection, `SELECT 1 FROM (\n${sql}\n) AS report`);
  } catch (error) {
    if (!isRefusal(error) || isTransient(error)) throw error;
    if (!HARMLESS.includes(error.errno)) throw new QueryError('sql', ONLY_READS);
  }
}

export function translate(error: unknown, statement: Statement): Error {
  if (error instanceof QueryError) return error;
  if (isOversized(error)) return rowTooLarge();
  if (!isRefusal(error)) return unreachable(error);
  if (isTransient(error)) return transientFailure(error.message);
  const index = locate(error.message, statement.text);
  const position = index < 0 ? undefined : statement.originalIndex(index);
  return new QueryError('sql', withoutValues(error.message), position);
}

/** A syntax error quotes the text from the fault on, and gives its line. */
function locate(message: string, sql: string): number {
  const [, near, line] = /near '(.*?)(?:\.\.\.)?' at line (\d+)$/s.exec(message) ?? [];
  if (near === undefined) return -1;
  if (sql.endsWith(near)) return sql.length - near.length;
  const linesBefore = sql.split('\n').slice(0, Number(line) - 1);
  return sql.indexOf(near, linesBefore.join('\n').length);
}
