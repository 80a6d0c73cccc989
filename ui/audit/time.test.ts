import { expect, test } from 'vitest';
import { instantAt, resolveMoment, resolvePeriod } from './time.ts';

test('a date means the end of that day in the chosen zone', () => {
  expect(resolveMoment('2025-03-31', 'Europe/Berlin')).toBe('2025-03-31T21:59:59.999Z');
  expect(resolveMoment('2025-03-31', 'America/Los_Angeles')).toBe('2025-04-01T06:59:59.999Z');
});

test('an instant is kept to the millisecond, and the future is now', () => {
  expect(resolveMoment('2025-10-26T00:30:00.123Z', 'Europe/Berlin')).toBe(
    '2025-10-26T00:30:00.123Z',
  );
  expect(resolveMoment('2999-01-01', 'UTC')).toBeUndefined();
  expect(resolveMoment('9999-12-31', 'America/Denver')).toBeUndefined();
});

test('a period covers its days whole, also when the clocks change', () => {
  expect(resolvePeriod('2025-03-30', '2025-03-30', 'Europe/Berlin')).toEqual({
    from: '2025-03-29T23:00:00.000Z',
    to: '2025-03-30T21:59:59.999Z',
  });
});

test('a typed time includes what happened within that second', () => {
  expect(instantAt('2025-03-31', '09:05', 'Asia/Kolkata')).toBe('2025-03-31T03:35:00.999Z');
});
