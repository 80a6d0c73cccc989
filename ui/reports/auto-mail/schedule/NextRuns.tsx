import Box from '@mui/material/Box';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useFormContext, useWatch } from 'react-hook-form';
import {
  type Schedule,
  scheduleFields,
  type SchedulePreview,
} from '../../../../contracts/schedule.ts';
import { changedZone, storedTimeZone } from '../../../../contracts/time-zones.ts';
import { useActions } from '../../../api/data-provider.ts';
import { LIVE_REFRESH_MS } from '../../../api/useApi.ts';
import { formatDateTime } from '../../../components/format.ts';
import { TwoLines } from '../../../components/TwoLines.tsx';
import { formatPeriod } from '../../range/period.ts';

const FIELDS = scheduleFields.keyof().options;
/** A zone that the report already has is previewed, even if it could not be set today. */
const typedSchedule = scheduleFields.extend({ timeZone: storedTimeZone });
const QUIET = { typography: 'caption', color: 'text.secondary' };

/** Only the server knows which periods a report has had. */
function usePreview(
  schedule: Schedule | undefined,
  reportId: string | undefined,
): (SchedulePreview & Partial<Schedule>) | undefined {
  const { previewSchedule } = useActions();
  const opened = useFormContext<Schedule>().formState.defaultValues;
  const timeZone = changedZone(schedule?.timeZone, reportId && opened?.timeZone);
  const { data, error } = useQuery({
    queryKey: ['schedule-preview', schedule, reportId],
    async queryFn() {
      const body = { ...schedule, timeZone, reportId, from: new Date().toISOString(), count: 3 };
      const preview = await previewSchedule(body);
      return { ...preview, timeZone: schedule?.timeZone };
    },
    enabled: schedule !== undefined,
    placeholderData: keepPreviousData,
    refetchInterval: LIVE_REFRESH_MS,
    gcTime: 0,
  });
  return schedule && !error ? data : undefined;
}

/** When the schedule in the form would send the report, by the scheduler's own rule. */
export function NextRuns({ reportId }: { reportId?: string }): ReactNode {
  const values: unknown[] = useWatch({ name: FIELDS });
  const isPaused = useWatch({ name: 'isActive' }) === false;
  const typed = Object.fromEntries(FIELDS.map((field, index) => [field, values[index]]));
  const preview = usePreview(typedSchedule.safeParse(typed).data, reportId);
  if (!preview) return null;
  const { runs, passedOver, timeZone } = preview;
  const title = isPaused ? 'The report is paused. Next runs if it is activated' : 'Next runs';
  return (
    <Box
      sx={{
        p: 1.5,
        borderRadius: 1,
        bgcolor: 'background.subtle',
        border: 1,
        borderColor: 'divider',
      }}
    >
      <Box aria-hidden sx={{ mb: 0.75, ...QUIET }}>
        {title}
      </Box>
      <Box
        component="ol"
        aria-label={title}
        sx={{
          m: 0,
          p: 0,
          listStyle: 'none',
          display: 'grid',
          gap: 1,
          gridAutoFlow: { sm: 'column' },
        }}
      >
        {runs.map((slot) => (
          <li key={slot.startDate}>
            <TwoLines
              main={formatDateTime(slot.at, timeZone)}
              note={`Covers ${formatPeriod(slot)}`}
            />
          </li>
        ))}
      </Box>
      {passedOver.map((slot) => (
        <Box key={slot.startDate} sx={{ mt: 1, ...QUIET }}>
          Nothing goes out on {formatDateTime(slot.at, timeZone)}, because there is a delivery for{' '}
          {formatPeriod(slot)} already. To mail it again, use Run Now.
        </Box>
      ))}
    </Box>
  );
}
