import { type SqlToken, tokenize } from '../../contracts/sql-tokens.ts';
import type { QueryError } from '../errors.ts';
import type { QueryRequest } from '../port.ts';
import { type Connection, isRefusal } from './connection.ts';
import { dividendsIn } from './dividends.ts';
import { expectations, expectsNumber, type Use } from './expectations.ts';
import { blankDates, misreadText } from './misread-texts.ts';
import { NUMBER, type TextForm } from './placeholders.ts';
import { isRecursive } from './server-limits.ts';

/** Text that loses nothing by being read as a number, as a code like 007 would. */
const PLAIN_NUMBER = /^-?(0|[1-9]\d{0,29})?(\.\d{1,30})?$/;
const ARITHMETIC = /^([-+*/%]|div|mod)$/i;
/** MySQL refuses a constant that is no date even where it is not used: `:day = '' OR day = :day`. */
const NO_DATE = 1525;

export interface TextForms {
  /** By the placeholder's index in the SQL. */
  formOf: (start: number) => TextForm;
  /**
   * Changes how values are written so that the statement avoids this error, and says whether
   * anything changed. Throws if the error comes from a mistyped date.
   */
  avoid(error: unknown): boolean;
  /** The refusal, if this warning says that a text was misread. */
  refusalFor: (warning: string) => QueryError | undefined;
}

/** How to write a report's texts for MySQL, by what it expects in the place of each. */
export async function textForms(connection: Connection, request: QueryRequest): Promise<TextForms> {
  const tokens = [...tokenize(request.sql, 'mysql')];
  const uses = await expectations(connection, request, tokens);
  const neighbours = neighboursIn(tokens);
  const dividends = dividendsIn(tokens);
  const divides = dividends.size > 0 || tokens.some(({ text }) => text === '/');
  // A recursion's columns are only as wide as in its first row.
  const usual = isRecursive(request.sql) ? 'wide' : 'text';
  const forms = new Map<number, TextForm>();

  // Among numbers, every value of a list must be one: MySQL would read a word as 0.
  for (const use of uses.filter(({ isListed }) => isListed))
    forms.set(use.start, expectsNumber(use) ? 'number' : 'text');

  for (const use of uses.filter((each) => expectsNumber(each) && !each.isListed)) {
    const form = numberForm(use, neighbours.get(use.start) ?? [], divides);
    // MySQL gives a quotient only four more decimals than its dividend, and version 9 uses that
    // rounded quotient in what follows. So a dividend is padded with decimals.
    if (form) forms.set(use.start, dividends.has(use.start) ? 'dividend' : form);
  }

  return {
    formOf: (start) => forms.get(start) ?? usual,
    refusalFor: (warning) => misreadText(uses, warning),
    avoid(error) {
      if (!isRefusal(error) || error.errno !== NO_DATE) return false;
      const refusal = misreadText(uses, error.message);
      if (refusal) throw refusal;
      const open = uses.filter(({ start }) => !forms.has(start));
      const blanks = blankDates(open, error.message);
      for (const { start } of blanks) forms.set(start, 'marker');
      return blanks.length > 0;
    },
  };
}

/**
 * Decides whether to write a text as an exact number. A parameter with a choice of rates is text,
 * and MySQL would calculate with it as a float.
 */
function numberForm(
  { value, expected, isLabel }: Use,
  [before = '', after = '']: string[],
  divides: boolean,
): 'number' | undefined {
  const number = value.trim();
  if (!/\d/.test(number)) return undefined;
  const isOperand = ARITHMETIC.test(before) || ARITHMETIC.test(after);
  if (!(isOperand ? NUMBER : PLAIN_NUMBER).test(number)) {
    // MySQL would read 1,19 as 1, so that counts as a number too, and is refused as one.
    return isOperand && !isLabel && Number.isNaN(Number(number)) ? 'number' : undefined;
  }
  // Among texts alone, as in `:days / :year`, a float keeps more digits of a quotient.
  return divides && expected === 'float' ? undefined : 'number';
}

/** The tokens before and after each placeholder, past brackets that hold it alone: `x * (:rate)`. */
function neighboursIn(tokens: SqlToken[]): Map<number, string[]> {
  const textAt = (at: number): string => tokens[at]?.text ?? '';
  const neighbours = new Map<number, string[]>();
  tokens.forEach(({ kind, start }, at) => {
    if (kind !== 'placeholder') return;
    let step = 1;
    while (textAt(at - step) === '(' && textAt(at + step) === ')') step++;
    neighbours.set(start, [textAt(at - step), textAt(at + step)]);
  });
  return neighbours;
}
