import { z } from 'zod';
import { invalid } from './errors.ts';
import { DEFAULT_RANGE_DAYS, MAX_RANGE_DAYS } from './limits.ts';

const DAY_MS = 86_400_000;

const rangeMessages = {
  missing: 'Please select both start and end dates',
  reversed: 'Start date cannot be greater than end date',
  tooLong: (days: number): string => `Date range cannot exceed ${days} day${days === 1 ? '' : 's'}`,
  badLimit: `The longest range must be a whole number of days, from 1 to ${MAX_RANGE_DAYS}`,
};

export const rangeDate = z.iso
  .date({
    error: (issue) =>
      issue.input
        ? `${issue.path?.join('.')} must be a real date, as YYYY-MM-DD`
        : rangeMessages.missing,
    abort: true,
  })
  .refine((date) => date >= '1000-01-01' && date < '9999-12-31', {
    params: { cause: 'must lie between the years 1000 and 9999' },
  });

/** The dates of a request. Whether it needs them, and how far apart they may be, is the report's rule. */
export const rangeFields = { startDate: rangeDate.nullish(), endDate: rangeDate.nullish() };
export type GivenRange = { startDate?: string | null; endDate?: string | null };

export const maxRangeDaysInput = z
  .int(rangeMessages.badLimit)
  .min(1, rangeMessages.badLimit)
  .max(MAX_RANGE_DAYS, rangeMessages.badLimit)
  .nullish()
  .transform((days) => days ?? DEFAULT_RANGE_DAYS);

export interface RangeRule {
  maxRangeDays: number;
  /** Otherwise a request gives both dates or neither. */
  needsDates?: boolean;
}

/** What is wrong with the dates, by field. */
export function rangeErrors(
  { startDate, endDate }: GivenRange,
  { maxRangeDays, needsDates }: RangeRule,
): Record<string, string> {
  if (!startDate && !endDate && !needsDates) return {};
  if (!startDate || !endDate) {
    const { missing } = rangeMessages;
    return { ...(!startDate && { startDate: missing }), ...(!endDate && { endDate: missing }) };
  }
  if (startDate > endDate) return { startDate: rangeMessages.reversed };
  const days = (Date.parse(endDate) - Date.parse(startDate)) / DAY_MS;
  return days > maxRangeDays ? { endDate: rangeMessages.tooLong(maxRangeDays) } : {};
}

export function checkRange(range: GivenRange, rule: RangeRule): void {
  const errors = rangeErrors(range, rule);
  if (Object.keys(errors).length > 0) throw invalid(errors);
}

/** For a form, which knows the report: a request's schema with the rule that the server will apply. */
export function withRangeRule<Schema extends z.ZodType<GivenRange>>(
  schema: Schema,
  rule: RangeRule,
): Schema {
  return schema.superRefine((range, context) => {
    for (const [field, message] of Object.entries(rangeErrors(range, rule)))
      context.addIssue({ code: 'custom', path: [field], message });
  });
}

export function dayAfter(date: string): string {
  return new Date(Date.parse(date) + DAY_MS).toISOString().slice(0, 10);
}
