// The dates and values that a draft is tried with. They are not saved with the report.
import { DateTime } from 'luxon';
import { maxRangeDaysInput } from '../../../contracts/date-range.ts';
import { MAX_RANGE_DAYS } from '../../../contracts/limits.ts';
import type { ResolvedValue } from '../../../contracts/parameter-values.ts';
import { type Parameter, parametersInput } from '../../../contracts/parameters.ts';
import type { ReportDefinition } from '../../../contracts/reports.ts';
import type { Period } from '../../../contracts/schedule.ts';
import { tidyParameters } from '../form/parameter-drafts.ts';

export type PreviewValues = Period & {
  parameters: Record<string, ResolvedValue | undefined>;
  asUserId: string | null;
};

/** What decides a query's rows, beside its SQL and its values. */
export type QueryContext = Pick<
  ReportDefinition,
  'dataSourceId' | 'timeZone' | 'maxRangeDays' | 'parameters'
>;

/** The parameters that are complete, so that writing one does not take the others' inputs away. */
export function completeParameters(drafts: Parameter[]): Parameter[] {
  return tidyParameters(drafts)
    .filter(({ name }, at) => drafts.findIndex((other) => other.name === name) === at)
    .flatMap((each) => parametersInput.safeParse([each]).data ?? []);
}

/** What was typed may be from before the parameter was changed. `null` is an input left blank. */
export function sentValue(declared: Parameter, { parameters }: PreviewValues): ResolvedValue {
  const typed = Object.hasOwn(parameters, declared.name) ? parameters[declared.name] : null;
  if (declared.from !== undefined || !typed?.length) return null;
  return declared.multiple ? typed : String(typed);
}

/** A limit that is half typed is refused when the report is saved, and does not stop a preview. */
export function rangeLimitOf(maxRangeDays: unknown): number {
  return maxRangeDaysInput.safeParse(maxRangeDays).data ?? MAX_RANGE_DAYS;
}

/** As much of the period's end as the limit allows. */
export function withinLimit({ startDate, endDate }: Period, days: number): Period {
  const earliest = DateTime.fromISO(endDate, { zone: 'utc' }).minus({ days }).toISODate() ?? '';
  return { startDate: earliest > startDate ? earliest : startDate, endDate };
}
