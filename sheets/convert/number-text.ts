import type { DecimalMark } from '../../contracts/upload-rules.ts';
import { type Decimal, parseDecimal } from './decimals.ts';

/** What a written number means under each decimal mark that it allows. */
export interface NumberText {
  readings: Record<DecimalMark, Decimal | undefined>;
  percent: boolean;
  currency: string | undefined;
}

const LONGEST = 1100;
const PARTS = /^([^\d]*?)([.,]?\d(?:[\d.,'’ ]*\d)?[.,]?)(?:[eE]([+-]?\d{1,3}))?([^\d]*)$/;
const CURRENCY =
  /^(?:[A-Z]{0,3}(?!¢)\p{Sc}|kr\.?|zł|Kč|Ft|lei|лв\.?|руб\.?|S?Fr\.?|Rs\.?|Rp|RM|R|TL|円|元)$/u;
const ACCOUNTING_ZERO = /^(?:\p{Sc} *-|- *\p{Sc})$/u;

let currencyCodes: Set<string> | undefined;

export function isCurrency(text: string): boolean {
  currencyCodes ??= new Set(Intl.supportedValuesOf('currency'));
  return CURRENCY.test(text) || currencyCodes.has(text);
}

/** Digits in threes, or in twos before the last three as in India, with one kind of mark. */
function isGrouped(whole: string): boolean {
  return (
    /^[1-9]\d{0,2}([.,'’ ])\d{3}(?:\1\d{3})*$/.test(whole) ||
    /^[1-9]\d?(?:,\d\d)+,\d{3}$/.test(whole)
  );
}

function plainDigits(body: string, mark: DecimalMark): string | undefined {
  const [whole = '', fraction = '', extra] = body.split(mark);
  if (extra !== undefined || /\D/.test(fraction)) return undefined;
  if (/\D/.test(whole) && !isGrouped(whole)) return undefined;
  return `${whole.replace(/\D/g, '')}.${fraction}`;
}

interface Surroundings {
  negative: boolean;
  percent: boolean;
  currency: string | undefined;
}

/** At most one sign, and one currency or percent sign. */
function surroundings(before: string, after: string): Surroundings | undefined {
  const signs = `${before.replace(/[^-+()]/g, '')}0${after.replace(/[^-+()]/g, '')}`;
  if (!['0', '+0', '-0', '0-', '(0)'].includes(signs)) return undefined;
  const units = [before, after].map((side) => side.replace(/[-+()]/g, ' ').trim()).filter(Boolean);
  const [unit] = units;
  const percent = unit === '%';
  if (units.length > 1 || (unit !== undefined && !percent && !isCurrency(unit))) return undefined;
  // R-100 and ALL-5 are more likely codes than amounts.
  if (/^[A-Z]+-$/.test(before) && unit?.length !== 3) return undefined;
  return { negative: /[-(]/.test(signs), percent, currency: percent ? undefined : unit };
}

function tidy(text: string): string {
  return text
    .replace(/[\u200e\u200f]/g, '')
    .replace(/[\u00a0\u2007\u2009\u202f]/g, ' ')
    .replace(/[\u2212\u2012\u2013]/g, '-')
    .replace(/[\uff01-\uff5e]/g, (wide) => wide.normalize('NFKC'))
    .trim()
    .replace(/^'(?=[-+\d])/, '')
    .replace(/(\d[.,])--?$/, '$100');
}

export function parseNumberText(written: string): NumberText | undefined {
  if (written.length > LONGEST) return undefined;
  const tidied = tidy(written);
  // The dot of "Rs.500" belongs to the currency, and the dash of "$ -" is a zero.
  const text = ACCOUNTING_ZERO.test(tidied)
    ? tidied.replace('-', '0')
    : tidied.replace(/(Rs|Fr|kr)\.(?=\d)/, '$1. ');
  const [, before = '', body, exponent = '0', after = ''] = PARTS.exec(text) ?? [];
  const around = body === undefined ? undefined : surroundings(before, after);
  if (body === undefined || !around) return undefined;
  const { negative, percent, currency } = around;
  const read = (mark: DecimalMark): Decimal | undefined => {
    const digits = plainDigits(body, mark);
    // Nobody groups the digits before an exponent.
    if (digits === undefined || (exponent !== '0' && /[^\d]/.test(body.replace(mark, '')))) {
      return undefined;
    }
    return parseDecimal(`${negative ? '-' : ''}${digits}e${Number(exponent) - (percent ? 2 : 0)}`);
  };
  const readings = { '.': read('.'), ',': read(',') };
  return readings['.'] || readings[','] ? { readings, percent, currency } : undefined;
}
