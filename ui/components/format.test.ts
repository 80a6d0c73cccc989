import { afterEach, expect, test, vi } from 'vitest';
import { formatBytes, formatDate, formatRelative } from './format.ts';

afterEach(() => {
  vi.unstubAllEnvs();
  vi.useRealTimers();
});

test.each(['Pacific/Honolulu', 'Pacific/Kiritimati'])('%s does not shift a plain date', (zone) => {
  vi.stubEnv('TZ', 'UTC');
  const inUtc = formatDate('2026-01-01T12:00:00Z');
  vi.stubEnv('TZ', zone);
  expect(formatDate('2026-01-01')).toBe(inUtc);
});

test.each([
  [0, '0 B'],
  [1023, '1023 B'],
  [1024, '1.0 KB'],
  [10 * 1024 * 1024, '10.0 MB'],
])('%i bytes are %s', (bytes, text) => {
  expect(formatBytes(bytes)).toBe(text);
});

test.each([
  ['2026-03-04T12:00:02Z', 'just now'],
  ['2026-03-04T11:55:00Z', '5 minutes ago'],
  ['2026-03-04T12:00:40Z', 'in under a minute'],
  ['2026-03-07T12:00:00Z', 'in 3 days'],
])('at noon, %s is %s', (instant, text) => {
  vi.setSystemTime('2026-03-04T12:00:00Z');
  expect(formatRelative(instant)).toBe(text);
});
