// What a report's queries are given: the values of their placeholders, their zone and their limits.
import { DateTime } from 'luxon';
import { dayAfter, type GivenRange } from '../../contracts/date-range.ts';
import { Refusal } from '../../contracts/errors.ts';
import type { FilledValue, ResolvedValue } from '../../contracts/parameter-values.ts';
import { isList } from '../../contracts/parameters.ts';
import type { ReportDefinition } from '../../contracts/reports.ts';
import type { Period } from '../../contracts/schedule.ts';
import type { QueryError } from '../../warehouse/errors.ts';
import type { QuerySettings, QueryValue } from '../../warehouse/port.ts';
import type { Basics } from '../basics.ts';

/** One that was chosen from a query gets its `type`, and any `label`, when it has been checked. */
export interface RunValue {
  name: string;
  value: ResolvedValue;
  type?: QueryValue['type'];
  sqlType?: string;
  label?: FilledValue;
}

export interface ReportQuery {
  definition: Pick<ReportDefinition, 'dataSourceId' | 'timeZone' | 'parameters'>;
  period: Period;
  parameters: RunValue[];
  signal: AbortSignal;
}

/** A run without dates is dated, in its documents, by the day of the instant `at`. */
export function periodOf({ startDate, endDate }: GivenRange, at: string, zone: string): Period {
  if (startDate && endDate) return { startDate, endDate };
  const day = DateTime.fromISO(at, { zone }).toFormat('yyyy-MM-dd');
  return { startDate: day, endDate: day };
}

export function queryRequest(
  { config }: Pick<Basics, 'config'>,
  query: ReportQuery,
): QuerySettings {
  const { definition, period, parameters, signal } = query;
  const values: QuerySettings['values'] = {
    start_date: { type: 'date', value: period.startDate },
    end_date: { type: 'date', value: period.endDate },
    end_date_exclusive: { type: 'date', value: dayAfter(period.endDate) },
  };
  for (const { name, value, type: found, sqlType } of parameters) {
    const declared = definition.parameters.find((each) => each.name === name);
    const type = found ?? declared?.type ?? 'text';
    const given = value === null && declared && isList(declared) ? [] : value;
    values[name] = Array.isArray(given)
      ? { type, sqlType, list: given }
      : { type, sqlType, value: given };
  }
  return { values, timeZone: definition.timeZone, limits: config.limits, signal };
}

/** The answer to a request that waited for a query, which failed. */
export function queryFailed({ message, position }: QueryError, section?: number): Refusal {
  return new Refusal(400, 'query_failed', message, {
    errors: { query: message },
    details: { position, section },
  });
}
