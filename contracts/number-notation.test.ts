import { expect, it } from 'vitest';
import { isGreater, readNumber, writeNumber } from './number-notation.ts';

it.each([
  ['de-DE', '1.000', '1000', '1000'],
  ['de-DE', '1,5', '1.5', '1,5'],
  ['de-DE', '-1.000,50 €', '-1000.5', '-1000,5'],
  ['de-DE', '1,234', '1.234', '1,2340'],
  ['en-US', '$1,000', '1000', '1000'],
  ['en-US', '1.000', '1', '1'],
  ['en-US', '.5', '0.5', '0.5'],
  ['en-US', '1.5e3', '1500', '1500'],
  ['en-US', '9,007,199,254,740,993', '9007199254740993', '9007199254740993'],
  ['en-IN', '12,34,567.5', '1234567.5', '1234567.5'],
  ['fr-FR', '1 000,5', '1000.5', '1000,5'],
  ['de-CH', "1'000.5", '1000.5', '1000.5'],
])('in %s reads %s as %s, and writes %s', (locale, typed, value, written) => {
  expect(readNumber(typed, { locale })).toEqual({ value });
  expect(writeNumber(value, { locale })).toBe(written);
  expect(readNumber(written, { locale })).toEqual({ value });
});

it.each([
  ['50', '0.5', '50%'],
  ['50 %', '0.5', '50%'],
  ['1,1%', '0.011', '1,1%'],
  ['-0,07', '-0.0007', '-0,07%'],
  ['1.200', '12', '1200%'],
])('reads the percentage %s as %s, and writes %s', (typed, value, written) => {
  const notation = { locale: 'de-DE', isPercent: true };
  expect(readNumber(typed, notation)).toEqual({ value });
  expect(writeNumber(value, notation)).toBe(written);
});

it.each([
  ['de-DE', '1.5', '"," marks decimals and "." separates thousands. Write it like 1.234,56'],
  ['de-DE', '0.500', '"," marks decimals'],
  ['de-DE', '1,000.50', '"," marks decimals'],
  ['de-DE', '1,000,000', '"," marks decimals'],
  ['fr-FR', '1.000', 'a space separates thousands'],
  ['en-US', '1,5', '"." marks decimals'],
  ['en-US', '50%', 'Leave out the % sign'],
  ['en-US', 'ten', 'not a number'],
])('in %s refuses %s', (locale, typed, cause) => {
  expect(readNumber(typed, { locale })).toEqual({ error: expect.stringContaining(cause) });
});

it('compares exactly', () => {
  expect(isGreater('9007199254740993', '9007199254740992.5')).toBe(true);
  expect(isGreater('-0.5', '-0.25')).toBe(false);
});
