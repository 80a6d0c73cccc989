// A parameter's choices, in which a value can be looked up.
import { Decimal } from 'decimal.js';
import type { Choice } from '../../contracts/choices.ts';
import type { QueryValue } from '../../warehouse/port.ts';

const NUMBER = /^-?(\d+(\.\d*)?|\.\d+)(e[+-]?\d{1,3})?$/i;

/** `type` and `sqlType` are what the placeholder takes. */
export interface Choices extends Omit<QueryValue, 'value'> {
  /** In the query's order. Look one up with `findChoice`. */
  byKey: Map<string, Choice>;
}

/** 10.5 and 10.50 are one number. */
export function keyOf(type: Choices['type'], value: string): string {
  return type === 'number' && NUMBER.test(value) ? new Decimal(value).toString() : value;
}

export function findChoice({ type, byKey }: Choices, value: string): Choice | undefined {
  return byKey.get(keyOf(type, value));
}
