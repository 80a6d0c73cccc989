// The address of a report's page, such as
// `/instant-reports/<id>?period=previous_month&p.region=West&p.customers=17&p.customers=42`.
import type { ResolvedValue } from '../../../contracts/parameter-values.ts';
import type { PeriodName } from '../runs/presets.ts';

export const PARAMETER = 'p.';

/** Counts the values in the fragment, so that a link which has lost some is not taken for whole. */
export const IN_FRAGMENT = 'more';

/** A server refuses a long address, and is never sent the fragment. */
const MAX_VALUES_LENGTH = 2000;

const GRID_KEY = /^(sort|filter)(\.\d+)?$/;

export interface AddressValues {
  /** Takes the place of the dates. */
  period?: PeriodName | null;
  startDate?: string | null;
  endDate?: string | null;
  /** `null` is blank on purpose. One that is left out has its default. */
  parameters?: Record<string, ResolvedValue>;
}

function periodPairs({ period, startDate, endDate }: AddressValues): string[][] {
  if (period) return [['period', period]];
  if (!startDate && !endDate) return [];
  return Object.entries({ startDate: startDate ?? '', endDate: endDate ?? '' });
}

function valuePairs({ parameters = {} }: AddressValues): string[][] {
  return Object.entries(parameters).flatMap(([name, value]) => {
    const values = [value ?? []].flat();
    return (values.length > 0 ? values : ['']).map((each) => [PARAMETER + name, each]);
  });
}

/** The path of a report's page. The sort and the filters of the query string `grid` are kept. */
export function reportAddress(id: string, values: AddressValues = {}, grid = ''): string {
  const pairs = valuePairs(values);
  const written = new URLSearchParams(pairs).toString();
  const isLong = written.length > MAX_VALUES_LENGTH;
  const search = new URLSearchParams([
    ...periodPairs(values),
    ...(isLong ? [[IN_FRAGMENT, String(pairs.length)]] : pairs),
    ...[...new URLSearchParams(grid)].filter(([key]) => GRID_KEY.test(key)),
  ]).toString();
  const path = `/instant-reports/${encodeURIComponent(id)}`;
  return `${path}${search && `?${search}`}${isLong ? `#${written}` : ''}`;
}
