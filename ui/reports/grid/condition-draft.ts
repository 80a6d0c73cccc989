// A column's condition while it is typed.
import type { Condition } from '../../../contracts/grid.ts';
import {
  isGreater,
  type Notation,
  readNumber,
  type ReadNumber,
} from '../../../contracts/number-notation.ts';
import type { ValueType } from '../../../contracts/rows.ts';
import { valueText } from './conditions.ts';

export const TESTS = {
  contains: 'Contains',
  equals: 'Equals',
  range: 'From … to',
  true: 'Is true',
  false: 'Is false',
  empty: 'Is empty',
};
export type Test = keyof typeof TESTS;

export interface Draft {
  test: Test;
  value: string;
  min: string;
  max: string;
}

export type DraftErrors = Partial<Record<'value' | 'min' | 'max', string>>;

/** What is typed for. Only a column of numbers has a notation. */
export interface Subject {
  type: ValueType;
  notation: Notation | null;
}

const MAX_LENGTH = 1000;

/** The usual one comes first. */
export function testsFor(type: ValueType): [Test, ...Test[]] {
  if (type === 'text') return ['contains', 'equals', 'empty'];
  if (type === 'boolean') return ['true', 'false', 'empty'];
  return type === 'datetime' ? ['range', 'empty'] : ['range', 'equals', 'empty'];
}

function partsOf(condition: Condition, notation: Notation | null): Partial<Draft> {
  const write = (value: string | number = ''): string => valueText(value, notation);
  if (condition === null) return { test: 'empty' };
  if (typeof condition === 'boolean') return { test: `${condition}` };
  if (typeof condition !== 'object') return { test: 'equals', value: write(condition) };
  if ('empty' in condition) return { test: 'empty' };
  if ('contains' in condition) return { test: 'contains', value: condition.contains };
  return { test: 'range', min: write(condition.min), max: write(condition.max) };
}

export function draftOf({ type, notation }: Subject, condition: Condition | undefined): Draft {
  const tests = testsFor(type);
  const blank = { test: tests[0], value: '', min: '', max: '' };
  const draft = { ...blank, ...(condition !== undefined && partsOf(condition, notation)) };
  return tests.includes(draft.test) ? draft : blank;
}

/** What a box holds, as the API takes it. Numbers stay text, so that no digit is lost. */
function read({ type, notation }: Subject, typed: string): ReadNumber {
  if (typed.length > MAX_LENGTH) return { error: `Use at most ${MAX_LENGTH} characters.` };
  const text = type === 'text' ? typed : typed.trim();
  return notation && text ? readNumber(text, notation) : { value: text };
}

function errorOf(found: ReadNumber): string | undefined {
  return 'error' in found ? found.error : undefined;
}

type Outcome = { condition: Condition } | { errors: DraftErrors };

function rangeOf(subject: Subject, draft: Draft): Outcome {
  const [from, to] = [read(subject, draft.min), read(subject, draft.max)];
  if ('error' in from || 'error' in to) return { errors: { min: errorOf(from), max: errorOf(to) } };
  const [min, max] = [from.value, to.value];
  if (!min && !max) return { errors: { min: 'Enter From, To or both.' } };
  const isReversed = min && max && (subject.notation ? isGreater(min, max) : min > max);
  if (isReversed) return { errors: { max: 'To must not come before From.' } };
  return { condition: { ...(min && { min }), ...(max && { max }) } };
}

export function outcomeOf(subject: Subject, draft: Draft): Outcome {
  const { test } = draft;
  if (test === 'empty') return { condition: { empty: true } };
  if (test === 'true' || test === 'false') return { condition: test === 'true' };
  if (test === 'range') return rangeOf(subject, draft);
  const found = read(subject, draft.value);
  if ('error' in found) return { errors: { value: found.error } };
  const mayBeBlank = subject.type === 'text' && test === 'equals';
  if (!found.value && !mayBeBlank) return { errors: { value: 'Enter a value.' } };
  return { condition: test === 'contains' ? { contains: found.value } : found.value };
}
