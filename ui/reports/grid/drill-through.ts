// Where a cell of a linked column leads.
import { useMemo } from 'react';
import { useLocation } from 'react-router';
import type { LineView, LinkView } from '../../../contracts/views.ts';
import type { RunDates } from '../../components/format.ts';
import { type AddressValues, reportAddress } from '../page/address.ts';
import { PERIOD_NAMES } from '../runs/presets.ts';

export type LinkPeriod = Omit<AddressValues, 'parameters'>;

/** The address's period if that is relative, and otherwise the run's dates. */
export function useLinkPeriod({ startDate, endDate }: RunDates): LinkPeriod {
  const named = new URLSearchParams(useLocation().search).get('period');
  const period = PERIOD_NAMES.find((name) => name === named);
  return useMemo(
    () => (period ? { period } : { startDate, endDate }),
    [period, startDate, endDate],
  );
}

function dayOf(value: string): string {
  return /^\d{4}-\d\d-\d\d(?=[ T])/.exec(value)?.[0] ?? value;
}

/** Null for a line of totals, and for a row that lacks a value, since blank would mean "All". */
export function linkAddress(link: LinkView, line: LineView, period: LinkPeriod): string | null {
  if (line.kind !== 'row') return null;
  const passed = Object.entries(link.parameters).map(([name, at]) => [name, line.values[at] ?? '']);
  if (passed.some(([, value]) => !value?.trim())) return null;
  const values: Record<string, string> = Object.fromEntries(passed);
  const { start_date: start, end_date: end, ...parameters } = values;
  const dates = start && end ? { startDate: dayOf(start), endDate: dayOf(end) } : period;
  return reportAddress(link.reportId, { ...dates, parameters });
}
