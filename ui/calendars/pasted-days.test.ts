import { expect, it } from 'vitest';
import { readDays } from './pasted-days.ts';

it.each([
  '2026-12-24',
  '2026/12/24',
  '24.12.2026',
  '24/12/2026',
  '12/24/2026',
  '24 Dec 2026',
  '24-DEC-2026',
  'December 24, 2026',
  '2026-12-24 00:00:00',
])('reads %s', (text) => {
  expect(readDays(text)).toEqual({ days: ['2026-12-24'] });
});

it('takes a column, a row or a list, and a date that is the same either way', () => {
  expect(readDays(' 2026-1-2\r\n\r\n5/5/2026\tDec 24, 2026, 31.12.2026;\n').days).toEqual([
    '2026-01-02',
    '2026-05-05',
    '2026-12-24',
    '2026-12-31',
  ]);
});

it('names a date that reads two ways, whatever its neighbours suggest', () => {
  expect(readDays('24/12/2026\n03/04/2026').problem).toBe(
    '"03/04/2026" can be read two ways. Write it as 2026-04-03 or as 2026-03-04.',
  );
});

it.each([
  '2026-02-30',
  '24/12/26',
  '46380',
  'Christmas',
  '24 Dex 2026',
  '2026-12-24 to 2026-12-31',
])('refuses %s by name', (text) => {
  expect(readDays(`2026-01-02\n${text}`).problem).toContain(`"${text}" is not a date`);
});

it('refuses too many before it reads any', () => {
  expect(readDays('x\n'.repeat(2001)).problem).toContain('at most 2,000');
});
