import { Refusal } from '../../contracts/errors.ts';
import type { Question } from '../../contracts/upload-rules.ts';

const QUESTION_CODES: Record<Question['field'], string> = {
  dateOrder: 'ambiguous_date',
  decimalMark: 'ambiguous_number',
  sheet: 'ambiguous_sheet',
  encoding: 'ambiguous_encoding',
};

/** Ends the warning about a doubt that was settled by a guess. */
export const STRICT_ASKS = 'With the option strict, you are asked first.';

export function unreadable(message: string): Refusal {
  return new Refusal(422, 'unreadable_file', message);
}

export function damaged(cause: string): Refusal {
  return unreadable(`The workbook is damaged (${cause}). Open it and save it again.`);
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

export function ask(question: Question): Refusal {
  return new Refusal(422, QUESTION_CODES[question.field], question.text, { details: { question } });
}

/** A value as a message quotes it: short, and with no character that a store could refuse. */
export function quoted(text: string): string {
  const short = text.length > 60 ? `${text.slice(0, 57)}…` : text;
  return `"${short.replace(/[\p{Cc}\p{Cs}]/gu, ' ')}"`;
}
