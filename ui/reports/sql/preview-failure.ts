import { sectionName } from '../../../contracts/layout.ts';
import { lineAndColumn } from '../../../contracts/sql-characters.ts';
import type { ApiError } from '../../api/api-error.ts';
import type { KeyedSection } from './usePreview.ts';

export interface PreviewFailure {
  message: string;
  /** The key of the section at fault. */
  sectionKey?: number;
  /** The query that failed. There is none if the fault is elsewhere. */
  query?: string;
  /** The word of that query which the database points to. */
  place?: { from: number; to: number };
  /** The field of the section that was refused, such as `columns`. */
  field?: string;
}

interface SectionError {
  index: number;
  field: string;
  message: string;
}

/** Reads a message that starts with its path, as in `sections.1.title must be a single line`. */
export function sectionErrorIn(text: string): SectionError | undefined {
  const [, index, field = '', colon, rest] =
    /^sections\.(\d+)\.(\w+)\S*?(:?) (.+)/s.exec(text) ?? [];
  if (!rest) return undefined;
  const message = colon ? rest.charAt(0).toUpperCase() + rest.slice(1) : `The ${field} ${rest}`;
  return { index: Number(index), field, message };
}

/** The word at an offset of the query. An error at the very end points to the last character. */
function wordAt(query: string, offset: number): { from: number; to: number } {
  // `trimEnd` would also drop a no-break space, which may be the very error.
  const last = query.split('').findLastIndex((character) => !' \t\r\n'.includes(character));
  const from = Math.max(0, Math.min(offset, last));
  const word = /^[:\w.]+/.exec(query.slice(from))?.[0] ?? ' ';
  return { from, to: from + word.length };
}

/** Why the preview of a query that was sent alone failed. */
export function failureOfQuery({ message, details }: ApiError, query: string): PreviewFailure {
  const { position } = details;
  return {
    message,
    query,
    ...(typeof position === 'number' && { place: wordAt(query, position) }),
  };
}

/** Traces a refused preview to its cause. `sections` are the ones that were sent. */
export function failureOf(error: ApiError, sections: KeyedSection[]): PreviewFailure {
  const refused = sectionErrorIn(error.message);
  if (refused) {
    const { index, ...cause } = refused;
    return { ...cause, sectionKey: sections[index]?.key };
  }
  const { section: index, position } = error.details;
  const failed = typeof index === 'number' && sections[index];
  if (!failed) return { message: error.message };

  // The server numbers only the sections that it was sent, so the screen names the section itself.
  const name = `${sectionName({ name: '', sections }, index).trim()}: `;
  const message = error.message.startsWith(name) ? error.message.slice(name.length) : error.message;
  const { key: sectionKey, query } = failed;
  if (typeof position !== 'number') return { message, sectionKey, query };
  const place = wordAt(query, position);
  const { line, column } = lineAndColumn(query, place.from);
  const isPlaced = message.includes(`line ${line}, column ${column}`);
  const placed = isPlaced ? message : `Line ${line}, column ${column}: ${message}`;
  return { message: placed, sectionKey, query, place };
}
