import { messageOf, Unavailable } from '../contracts/errors.ts';
import { shortenMessage } from './shorten.ts';

/** `transient` is a refusal that is no fault of the query's, such as a deadlock, and may not recur. */
export type QueryFailure =
  'sql' | 'transient' | 'cancelled' | 'time_limit' | 'row_limit' | 'size_limit';

/** A query that gave no whole result. The message may be the database's, which can quote data. */
export class QueryError extends Error {
  override readonly name = 'QueryError';
  readonly kind: QueryFailure;
  /** Where the fault lies in the SQL as it was written: an index into that string, from 0. */
  readonly position: number | undefined;

  constructor(kind: QueryFailure, message: string, position?: number) {
    super(shortenMessage(message));
    this.kind = kind;
    this.position = position;
  }
}

/** `words` are the database's. */
export function transientFailure(words: string): QueryError {
  const advice = 'This may be temporary: the same query can succeed later.';
  return new QueryError('transient', `${words.replace(/\.$/, '')}. ${advice}`);
}

/** A load or a new table was refused as a whole, and nothing changed. */
export class LoadError extends Error {
  override readonly name = 'LoadError';

  constructor(message: string) {
    super(shortenMessage(message));
  }
}

/** The connection was lost during COMMIT, so the rows are either all stored or all absent. */
export class OutcomeUnknown extends Error {
  override readonly name = 'OutcomeUnknown';

  constructor(cause: unknown) {
    super('The connection was lost while committing. Check the table before uploading again.', {
      cause,
    });
  }
}

/** A data source's URL that cannot be used. The message never repeats the URL. */
export class UrlError extends Error {
  override readonly name = 'UrlError';
}

/** Keeps only the cause's words, because a driver's error can carry SQL and connection settings. */
export function unreachable(cause: unknown): Unavailable {
  if (cause instanceof Unavailable) return cause;
  // A name with several addresses fails with one error for each, and no message of its own.
  const causes: unknown[] = cause instanceof AggregateError ? cause.errors : [cause];
  const words = shortenMessage(causes.map(messageOf).join('; '));
  return new Unavailable('The warehouse', new Error(words));
}

export const USE_NAMES = 'Write a placeholder as :name, not as ? or $1';
export const ONLY_READS = 'A report can only read: write one SELECT statement.';
