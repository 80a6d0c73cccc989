import { keepPreviousData, skipToken, useQuery } from '@tanstack/react-query';
import { useFormContext, useWatch } from 'react-hook-form';
import { type Period, type Schedule, scheduleFields } from '../../../contracts/schedule.ts';
import { changedZone } from '../../../contracts/time-zones.ts';
import { useActions } from '../../api/data-provider.ts';

const FIELDS = scheduleFields.keyof().options;

export interface CurrentPeriod {
  /** `undefined` if the server could not tell it, as for a schedule that is half typed. */
  period: Period | undefined;
  isLoading: boolean;
}

function usePeriodOf(request: object | undefined): CurrentPeriod {
  const { previewSchedule } = useActions();
  const { data, isLoading } = useQuery({
    queryKey: ['current-period', request],
    queryFn: request ? () => previewSchedule({ ...request, count: 1 }) : skipToken,
    // A form takes these dates as its own, and a reload must not put them over what was typed.
    staleTime: 'static',
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  return { period: data?.currentPeriod ?? undefined, isLoading };
}

/** The dates that Run Now covers by default. Only the server knows the calendar that they may follow. */
export function useCurrentPeriod(
  report: Schedule & { id: string },
  isWanted: boolean,
): CurrentPeriod {
  const schedule = Object.fromEntries(FIELDS.map((field) => [field, report[field]]));
  const request = { ...schedule, timeZone: undefined, reportId: report.id };
  return usePeriodOf(isWanted ? request : undefined);
}

/** The same for the schedule in the form around it. */
export function useTypedPeriod(reportId: string | undefined, isWanted = true): CurrentPeriod {
  const opened = useFormContext<Schedule>().formState.defaultValues;
  const values: unknown[] = useWatch({ name: FIELDS });
  const typed = Object.fromEntries(FIELDS.map((field, at) => [field, values[at]]));
  const timeZone = changedZone(String(typed.timeZone), reportId && opened?.timeZone);
  return usePeriodOf(isWanted ? { ...typed, timeZone, reportId } : undefined);
}
