import { describe, expect, it } from 'vitest';
import { countries, daysOff, regionsOf } from './holidays.ts';

async function datesOf(country: string, region: string | null, year: number): Promise<string> {
  const days = await daysOff({ weekend: [6, 7], country, region, holidays: [] }, year);
  return days.map(({ date }) => date.slice(5)).join(' ');
}

describe('days off', () => {
  it("are Germany's nine public holidays, without Christmas Eve, and a state's own", async () => {
    expect(await datesOf('DE', null, 2025)).toBe(
      '01-01 04-18 04-21 05-01 05-29 06-09 10-03 12-25 12-26',
    );
    expect(await datesOf('DE', 'BW', 2025)).toBe(
      '01-01 01-06 04-18 04-21 05-01 05-29 06-09 06-19 10-03 11-01 12-25 12-26',
    );
    expect(await datesOf('DE', 'BY-A', 2025)).toContain('08-08 08-15');
  });

  it('include days in lieu, also across New Year', async () => {
    expect(await datesOf('US', null, 2023)).toBe(
      '01-01 01-02 01-16 02-20 05-29 06-19 07-04 09-04 10-09 11-10 11-11 11-23 12-25',
    );
    expect(await datesOf('US', null, 2021)).toMatch(/12-24 12-25 12-31$/);
    expect(await datesOf('GB', 'ENG', 2021)).toMatch(/08-30 12-25 12-26 12-27 12-28$/);
  });

  it('include each whole day of a long holiday, and neither its eve nor a half day', async () => {
    expect(await datesOf('TR', null, 2025)).toMatch(/^01-01 03-30 03-31 04-01 04-23 /);
    expect(await datesOf('KR', null, 2025)).toContain('01-28 01-29 01-30');
    expect(await datesOf('IS', null, 2025)).toMatch(/08-04 12-25 12-26$/);
    expect(await datesOf('SZ', null, 2026)).toMatch(/^01-01 01-02 /);
  });

  it("include the company's own, once", async () => {
    const holidays = ['2024-12-24', '2025-12-24', '2025-12-25'];
    const days = await daysOff({ weekend: [], country: 'DE', region: null, holidays }, 2025);
    expect(days.slice(-3, -1)).toEqual([
      { date: '2025-12-24', name: 'Company holiday' },
      { date: '2025-12-25', name: 'Christmas Day' },
    ]);
    expect(days).toHaveLength(10);
  });

  it('are not made up for a place that is not known', async () => {
    await expect(datesOf('XX', null, 2025)).rejects.toThrow('the country XX');
    await expect(datesOf('DE', 'XX', 2025)).rejects.toThrow('the region XX of DE');
    expect(await regionsOf('XX')).toEqual([]);
    expect(await countries()).toContainEqual({ code: 'DE', name: 'Germany' });
  });
});
