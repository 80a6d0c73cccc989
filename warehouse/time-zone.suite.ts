import { expect, test } from 'vitest';
import type { Dialect } from '../contracts/tables.ts';
import { zoneProblem } from '../contracts/time-zones.ts';
import { harness, type Subject } from './harness.suite.ts';

/** Noon UTC on 15 July 2025, as the database's own functions give it in the session's zone. */
const NOON = {
  postgres: 'SELECT to_timestamp(1752580800)',
  sqlite: "SELECT datetime(1752580800, 'unixepoch', 'localtime')",
};

export function timeZoneSuite(dialect: Dialect, subject: () => Subject) {
  const { rows, failure, newTable } = harness(subject);

  async function noon(): Promise<string> {
    if (dialect !== 'mysql') return NOON[dialect];
    return `SELECT at FROM ${await newTable('at timestamp', '(from_unixtime(1752580800))')}`;
  }

  test.each([
    ['UTC', '12:00'],
    ['utc', '12:00'],
    ['GMT', '12:00'],
    ['WET', '13:00'],
    ['CET', '14:00'],
    ['cet', '14:00'],
    ['MET', '14:00'],
    ['EET', '15:00'],
    ['PRC', '20:00'],
    ['EST5EDT', '08:00'],
    ['Etc/GMT+5', '07:00'],
    ['europe/berlin', '14:00'],
    ['ASIA/KOLKATA', '17:30'],
    ['US/eastern', '08:00'],
  ])('reads the accepted zone %s as the tz database does', async (timeZone, time) => {
    expect(zoneProblem(timeZone)).toBeUndefined();
    expect(await rows(await noon(), { timeZone })).toEqual([[`2025-07-15 ${time}:00`]]);
  });

  test('still runs in a stored abbreviation that the tz database has', async () => {
    expect(await rows(await noon(), { timeZone: 'EST' })).toEqual([['2025-07-15 07:00:00']]);
  });

  if (dialect === 'postgres') {
    test.each([
      ['BST', 'is BST, an ambiguous abbreviation. Use a name such as Europe/London'],
      ['+05:00', 'is not a time zone'],
    ])('says why it cannot run in the stored zone %s', async (timeZone, cause) => {
      const { message } = await failure('SELECT 1', { timeZone });
      expect(message).toContain(`The report's time zone ${cause}`);
    });
  } else {
    test('reads another stored abbreviation as its schedule does', async () => {
      expect(await rows(await noon(), { timeZone: 'IST' })).toEqual([['2025-07-15 17:30:00']]);
    });
  }
}
