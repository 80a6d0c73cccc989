import { z } from 'zod';
import { MAX_RANGE_DAYS } from './limits.ts';

const DAY_MS = 86_400_000;

const rangeMessages = {
  missing: 'Please select both start and end dates',
  reversed: 'Start date cannot be greater than end date',
  tooLong: `Date range cannot exceed ${MAX_RANGE_DAYS} days`,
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

/** A check for any body with the two dates. Where they are optional, it wants both or neither. */
export function checkRange(
  { startDate, endDate }: { startDate?: string; endDate?: string },
  context: z.RefinementCtx,
): void {
  const refuse = (field: string, message: string): void =>
    context.addIssue({ code: 'custom', path: [field], message });
  if (!startDate && !endDate) return;
  if (!startDate || !endDate)
    return refuse(startDate ? 'endDate' : 'startDate', rangeMessages.missing);
  if (startDate > endDate) return refuse('startDate', rangeMessages.reversed);
  const days = (Date.parse(endDate) - Date.parse(startDate)) / DAY_MS;
  if (days > MAX_RANGE_DAYS) refuse('endDate', rangeMessages.tooLong);
}

export function dayAfter(date: string): string {
  return new Date(Date.parse(date) + DAY_MS).toISOString().slice(0, 10);
}
