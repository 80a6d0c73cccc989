import { RE2JS } from 're2js';
import type { TableColumn } from '../../contracts/tables.ts';
import type { CustomCheck, DataType } from '../../contracts/upload-rules.ts';
import { convertBoolean } from './booleans.ts';
import { parseDateText } from './date-text.ts';
import { compareDecimals, decimalText, parseDecimal } from './decimals.ts';
import { type Field, holdsDates, holdsNumbers } from './fields.ts';
import type { Problem } from './reading.ts';
import { isLongerThan } from './texts.ts';

/** Gives the reason why a canonical value breaks a rule. */
type Check = (value: string) => string | undefined;

export const EMAIL = /^[^\s@]+@[^\s@.]+(?:\.[^\s@.]+)+$/;

/** A date in a rule is written year first, so that it has one meaning. */
export function isRuleDate(value: string | number): boolean {
  return /^\d{4}-\d\d-\d\d/.test(String(value)) && parseDateText(String(value)) !== undefined;
}

/** Compares a value with a rule's bound. A bound without a time covers its whole day. */
export function compareToBound(value: string, bound: string | number): number | undefined {
  const limit = parseDecimal(String(bound));
  if (!limit) {
    const day = String(bound).replace('T', ' ');
    const start = value.slice(0, day.length);
    const end = day.slice(0, start.length);
    return /^\d{4}-\d\d-\d\d/.test(value) ? Number(start > end) - Number(start < end) : undefined;
  }
  const number = parseDecimal(value.trim());
  return number && compareDecimals(number, limit);
}

function boundCheck(bound: string | number, side: number, word: string): Check {
  return (value) => {
    const order = compareToBound(value, bound);
    if (order === undefined) return `cannot be compared with the ${word}, ${bound}`;
    return order === side ? `is ${side < 0 ? 'below' : 'above'} the ${word}, ${bound}` : undefined;
  };
}

/** Gives equal values of a column equal text: 2.50 and 2.5, or yes and true. */
function choiceKey(value: string, column: TableColumn): string {
  if (holdsDates(column)) return value.replace('T', ' ').replace(/ 00:00(:00)?$/, '');
  const number = holdsNumbers(column) ? parseDecimal(value) : undefined;
  if (number) return decimalText(number);
  const truth = column.type === 'boolean' ? convertBoolean(value) : value;
  return typeof truth === 'string' ? truth : value;
}

function choiceCheck(choices: (string | number)[], column: TableColumn): Check {
  const allowed = new Set(choices.map((choice) => choiceKey(String(choice), column)));
  const listed = choices.slice(0, 10).join(', ') + (choices.length > 10 ? ', …' : '');
  return (value) => (allowed.has(choiceKey(value, column)) ? undefined : `is not one of ${listed}`);
}

/** Runs in linear time, whatever the pattern. One with no anchor must match the whole value. */
export function patternCheck(pattern: string): Check {
  const compiled = RE2JS.compile(pattern);
  const anchored = /^(?:\(\?\w+\))?\^|(?<!\\)\$$/.test(pattern);
  return (value) => {
    const matches = anchored ? compiled.test(value) : compiled.testExact(value);
    return matches ? undefined : `does not match the pattern ${pattern}`;
  };
}

function customChecks(custom: CustomCheck, column: TableColumn): Check[] {
  const { min, max, maxLength, oneOf, pattern } = custom;
  const checks: Check[] = [];
  if (min !== undefined) checks.push(boundCheck(min, -1, 'minimum'));
  if (max !== undefined) checks.push(boundCheck(max, 1, 'maximum'));
  if (maxLength !== undefined) {
    const reason = `is longer than ${maxLength} characters`;
    checks.push((value) => (isLongerThan(value, maxLength) ? reason : undefined));
  }
  if (oneOf) checks.push(choiceCheck(oneOf, column));
  if (pattern) checks.push(patternCheck(pattern));
  return checks;
}

/** What a `dataType` rule asks beyond the type that the values are read as. */
function typeChecks(type: DataType, column: TableColumn): Check[] {
  const unless = (pattern: RegExp, reason: string): Check[] => [
    (value) => (pattern.test(value) ? undefined : reason),
  ];
  if (type === 'email') return unless(EMAIL, 'is not an email address');
  if (type === column.type) return [];
  if (type === 'integer') return unless(/^-?\d+(?:\.0+)?$/, 'is not a whole number');
  return type === 'date' ? unless(/^\S+(?: 00:00:00\S*)?$/, 'has a time of day') : [];
}

/** Checks a canonical value against its field's `dataType` and `custom` rules. */
export function ruleChecker({ rules, readAs }: Field): (value: string) => Problem | undefined {
  const checks = rules.flatMap((rule) => {
    if (rule.type === 'required') return [];
    const own =
      rule.type === 'custom' ? customChecks(rule.value, readAs) : typeChecks(rule.value, readAs);
    return own.map((check) => ({ check, message: rule.message }));
  });
  return (value) => {
    for (const { check, message } of checks) {
      const reason = check(value);
      if (reason) return { reason, message, understood: value };
    }
    return undefined;
  };
}
