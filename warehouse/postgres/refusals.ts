import { refusal } from '../load/messages.ts';
import type { Written } from '../load/session.ts';

/** A row's error, as the server's loop recorded it. Fields that it lacks are empty. */
export interface Failure {
  row: number;
  code: string;
  message: string;
  detail: string;
  column: string;
  constraint: string;
}

export function explain(failure: Failure): Written['refused'][number] {
  const { row, code, message, detail, column, constraint } = failure;
  const key = /^Key \((.+?)\)=/.exec(detail)?.[1]?.replaceAll('"', '') ?? constraint;
  const parent = /is not present in table "(.+)"\.$/.exec(detail)?.[1];

  if (code === '23505' && key) return { row, message: refusal.duplicate(key) };
  if (code === '23502' && column) return { row, message: refusal.empty(column) };
  if (code === '23514' && constraint) return { row, message: refusal.check(constraint) };
  if (code === '23503') {
    const words = parent ? refusal.missingParent(key, parent) : message;
    return { row, message: words, missingParent: true };
  }
  return { row, message: column ? `${column}: ${message}` : message };
}
