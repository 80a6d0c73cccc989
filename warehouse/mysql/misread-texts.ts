import { isoDate } from '../../contracts/fields.ts';
import { QueryError } from '../errors.ts';
import { expectsNumber, type Use } from './expectations.ts';

const DATE_COMPLAINT = /incorrect (date|datetime|timestamp) value/i;
const NUMBER_COMPLAINT = /incorrect (double|decimal|integer) value/i;

const isZero = (value: string): boolean => !/[1-9]/.test(value);

/** MySQL complains of the end of `2025-03-01T00:00:00Z`, and reads the rest. */
const startsWithDate = (value: string): boolean =>
  isoDate.safeParse(value.split(/[T ]/)[0]).success;

/** A word or a zero may stand for "no date". */
function isMistypedDate({ value, expected, isLabel }: Use): boolean {
  if (isLabel || isZero(value) || startsWithDate(value)) return false;
  return expected === 'date' || !/\p{L}/u.test(value);
}

/**
 * The refusal, if this error or warning says that MySQL could not read a text. Often it only warns:
 * `BETWEEN '03/01/2025' AND …` finds no rows, and `if(taxed, '1,19', 0)` is 1.
 */
export function misreadText(uses: Use[], message: string): QueryError | undefined {
  function refusal(
    need: string,
    fits: (use: Use) => boolean,
    isFault: (use: Use) => boolean,
  ): QueryError | undefined {
    // A value is not refused if the query also uses it as another type: `:ids = 0 OR
    // find_in_set(id, :ids)`.
    const flexible = new Set(
      uses.filter((use) => !use.isUnconverted && !fits(use)).map(({ name }) => name),
    );
    const found = uses.find(
      (use) => !flexible.has(use.name) && message.includes(`'${use.value}'`) && isFault(use),
    );
    return (
      found && new QueryError('sql', `The value of :${found.name} must be ${need}`, found.start)
    );
  }

  if (DATE_COMPLAINT.test(message))
    return refusal(
      'a date here, as YYYY-MM-DD',
      ({ expected }) => expected === 'date',
      isMistypedDate,
    );
  if (NUMBER_COMPLAINT.test(message))
    return refusal(
      'a number here',
      expectsNumber,
      ({ value, isLabel }) => !isLabel && /\d,\d/.test(value),
    );
  return undefined;
}

/**
 * The values behind a refused date that stand for "no date": the whole of it, or a part without a
 * number, as in `concat(:year, '-', :month, '-01')` with a month of `All` or 0.
 */
export function blankDates(uses: Use[], message: string): Use[] {
  const whole = uses.filter(
    ({ expected, value }) => expected === 'date' && message.includes(`'${value}'`),
  );
  if (whole.length > 0) return whole;
  return uses.filter(({ type, expected, value }) => {
    if (type !== 'number' && expected !== 'text') return false;
    if (!/\d/.test(value)) return message.includes(value);
    return isZero(value) && /['-]0+['-]/.test(message);
  });
}
