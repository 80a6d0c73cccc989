// A column's condition while it is typed.
import type { Condition } from '../../../contracts/grid.ts';
import { isNumeric, type ValueType } from '../../../contracts/rows.ts';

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

const MAX_LENGTH = 1000;
const NUMBER = /^-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

/** The usual one comes first. */
export function testsFor(type: ValueType): [Test, ...Test[]] {
  if (type === 'text') return ['contains', 'equals', 'empty'];
  if (type === 'boolean') return ['true', 'false', 'empty'];
  return type === 'datetime' ? ['range', 'empty'] : ['range', 'equals', 'empty'];
}

function partsOf(condition: Condition): Partial<Draft> {
  if (condition === null) return { test: 'empty' };
  if (typeof condition === 'boolean') return { test: `${condition}` };
  if (typeof condition !== 'object') return { test: 'equals', value: String(condition) };
  if ('contains' in condition) return { test: 'contains', value: condition.contains };
  return { test: 'range', min: String(condition.min ?? ''), max: String(condition.max ?? '') };
}

export function draftOf(type: ValueType, condition: Condition | undefined): Draft {
  const tests = testsFor(type);
  const blank = { test: tests[0], value: '', min: '', max: '' };
  const draft = { ...blank, ...(condition !== undefined && partsOf(condition)) };
  return tests.includes(draft.test) ? draft : blank;
}

export function errorsOf(type: ValueType, { test, value, min, max }: Draft): DraftErrors {
  function errorOf(text: string): string | undefined {
    if (text.length > MAX_LENGTH) return `Use at most ${MAX_LENGTH} characters.`;
    // "1,234" is a thousand times more in one country than in the next.
    const isBad = isNumeric({ type }) && text.trim() !== '' && !NUMBER.test(text.trim());
    return isBad ? 'Write a number like 1234.5' : undefined;
  }
  if (test === 'contains' || test === 'equals') {
    const isMissing = type === 'text' ? test === 'contains' && !value : !value.trim();
    return { value: isMissing ? 'Enter a value.' : errorOf(value) };
  }
  if (test !== 'range') return {};
  if (!min.trim() && !max.trim()) return { min: 'Enter From, To or both.' };
  const isReversed = isNumeric({ type }) ? Number(min) > Number(max) : min > max;
  if (min.trim() && max.trim() && isReversed) return { max: 'To must not come before From.' };
  return { min: errorOf(min), max: errorOf(max) };
}

/** Numbers stay text, so that no digit is lost. */
export function conditionOf(type: ValueType, draft: Draft): Condition {
  const [min, max] = [draft.min.trim(), draft.max.trim()];
  switch (draft.test) {
    case 'contains':
      return { contains: draft.value };
    case 'equals':
      return type === 'text' ? draft.value : draft.value.trim();
    case 'range':
      return { ...(min && { min }), ...(max && { max }) };
    case 'true':
    case 'false':
      return draft.test === 'true';
    case 'empty':
      return null;
  }
}
