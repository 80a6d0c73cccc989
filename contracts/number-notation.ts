// A number as a report's reader types and reads it, and as the API has it. No float is involved.

export interface Notation {
  locale: string;
  /** The column shows 0.5 as 50%. */
  isPercent?: boolean;
}

export type ReadNumber = { value: string } | { error: string };

const STORED = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,3}))?$/i;
const TYPED = /^([+-]?)(?=[^e]*\d)([\d.,' ٫٬]+)(e[+-]?\d{1,3})?$/i;
/** In threes, or as India writes 12,34,567. */
const GROUPED = /^([1-9]\d{0,2}(_\d{3})+|[1-9]\d?(_\d\d)+_\d{3})$/;
/** Is a thousand times more in one country than in the next. */
const LIKE_THOUSANDS = /^-?[1-9]\d{0,2}\.\d{3}$/;

/** A keyboard has one space, one apostrophe and one minus. */
function asTyped(text: string): string {
  return text.replace(/\s/g, ' ').replaceAll('’', "'").replaceAll('−', '-');
}

function marksOf(locale: string): { group: string; decimal: string } {
  const parts = new Intl.NumberFormat(locale, { numberingSystem: 'latn' }).formatToParts(1234567.5);
  const markOf = (kind: string): string | undefined =>
    parts.find(({ type }) => type === kind)?.value;
  return { group: asTyped(markOf('group') ?? ','), decimal: markOf('decimal') ?? '.' };
}

/** Moves the decimal mark to the right, and drops needless zeros. Null if it is no number. */
function shifted(stored: string, places: number): string | null {
  const found = STORED.exec(stored);
  if (!found) return null;
  const [, sign, whole = '', fraction = '', exponent = '0'] = found;
  const point = whole.length + Number(exponent) + places;
  const digits = '0'.repeat(Math.max(-point, 0)) + (whole + fraction).padEnd(point, '0');
  const before = digits.slice(0, Math.max(point, 0)).replace(/^0+/, '') || '0';
  const after = digits.slice(Math.max(point, 0)).replace(/0+$/, '');
  const number = after ? `${before}.${after}` : before;
  return sign === '-' && number !== '0' ? `-${number}` : number;
}

export function exampleOf({ locale, isPercent }: Notation): string {
  const { group, decimal } = marksOf(locale);
  return isPercent ? `12${decimal}5%` : `1${group}234${decimal}56`;
}

/** Gives the number as the API takes it. A currency's sign is passed over. */
export function readNumber(typed: string, notation: Notation): ReadNumber {
  const { group, decimal } = marksOf(notation.locale);
  const advice = `Write it like ${exampleOf(notation)}`;
  const text = asTyped(typed).trim();
  if (text.endsWith('%') && !notation.isPercent) return { error: 'Leave out the % sign.' };
  const bare = text.replace(/^([+-]?)\p{Sc} ?| ?[\p{Sc}%]$/gu, '$1');
  const found = TYPED.exec(bare);
  if (!found) return { error: `This is not a number. ${advice}` };

  const [, sign = '', digits = '', exponent = ''] = found;
  const [whole = '', ...fractions] = digits.split(decimal);
  const isWholeClear = /^\d*$/.test(whole) || GROUPED.test(whole.replaceAll(group, '_'));
  const stored = sign + [whole.replaceAll(group, ''), ...fractions].join('.') + exponent;
  const isClear = isWholeClear && fractions.every((each) => /^\d*$/.test(each));
  const value = isClear ? shifted(stored, notation.isPercent ? -2 : 0) : null;
  if (value !== null) return { value };
  const grouping = group === ' ' ? 'a space' : `"${group}"`;
  return {
    error: `In this report "${decimal}" marks decimals and ${grouping} separates thousands. ${advice}`,
  };
}

/** With the report's decimal mark. It has no groups, and never three decimals that look like one. */
export function writeNumber(stored: string | number, { locale, isPercent }: Notation): string {
  const number = shifted(String(stored).trim(), isPercent ? 2 : 0);
  if (number === null) return String(stored);
  const clear = LIKE_THOUSANDS.test(number) ? `${number}0` : number;
  return clear.replace('.', marksOf(locale).decimal) + (isPercent ? '%' : '');
}

/** Of two numbers that `readNumber` gave. */
export function isGreater(one: string, other: string): boolean {
  const places = Math.max(one.length, other.length);
  return BigInt(shifted(one, places) ?? 0) > BigInt(shifted(other, places) ?? 0);
}
