import { Refusal } from '../../contracts/errors.ts';
import { MAX_SHOWN_VALUE_LENGTH, MAX_UPLOAD_SHEETS } from '../../contracts/limits.ts';
import { shorten } from '../../contracts/shorten.ts';
import type { Question } from '../../contracts/upload-rules.ts';

const QUESTION_CODES: Record<Question['field'], string> = {
  dateOrder: 'ambiguous_date',
  decimalMark: 'ambiguous_number',
  sheet: 'ambiguous_sheet',
  encoding: 'ambiguous_encoding',
};

/** The last sentence of a warning that says the file was read by a guess. */
export const STRICT_ASKS = 'With "Strict reading" (strict), you are asked first.';

export function unreadable(message: string): Refusal {
  return new Refusal(422, 'unreadable_file', message);
}

export function damaged(cause: string): Refusal {
  const short = shorten(cause, MAX_SHOWN_VALUE_LENGTH);
  return unreadable(`The workbook is damaged (${short}). Open it and save it again.`);
}

export function passwordProtected(): Refusal {
  return unreadable('The file is protected by a password. Save a copy without one.');
}

export function noRows(message: string): Refusal {
  return new Refusal(422, 'no_rows', message);
}

export function tooLarge(message: string): Refusal {
  return new Refusal(413, 'too_large', message);
}

export function openDocument(): Refusal {
  return unreadable('The file is an OpenDocument file. Save it as .xlsx or .csv.');
}

export function checkSheetCount(count: number): void {
  if (count <= MAX_UPLOAD_SHEETS) return;
  const limit = MAX_UPLOAD_SHEETS.toLocaleString('en-US');
  throw tooLarge(`The workbook has more than ${limit} sheets, which is the limit.`);
}

export function ask(question: Question): Refusal {
  return new Refusal(422, QUESTION_CODES[question.field], question.text, { details: { question } });
}

/** A value as a message quotes it: short, and with no character that a store could refuse. */
export function quoted(text: string): string {
  const short = text.length > 60 ? `${text.slice(0, 57)}…` : text;
  return `"${short.replace(/[\p{Cc}\p{Cs}]/gu, ' ')}"`;
}
