import { Alert, Box, List, Paper, Typography } from '@mui/material';
import { keepPreviousData, useQuery, type UseQueryResult } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useFormContext, useWatch } from 'react-hook-form';
import {
  type Schedule,
  scheduleFields,
  scheduleMessages,
  type SchedulePreview,
  withDayDefaults,
} from '../../../contracts/schedule.ts';
import { changedZone, storedTimeZone } from '../../../contracts/time-zones.ts';
import { useActions } from '../../api/data-provider.ts';
import { LIVE_REFRESH_MS } from '../../api/hooks.ts';
import { formatDateTime, formatPeriod } from '../../components/format.ts';
import { TwoLines } from '../../components/Rows.tsx';
import { scheduleSentence } from '../auto-mail/schedule-wording.ts';
import { useCalendarName } from './useCalendars.ts';

const FIELDS = scheduleFields.keyof().options;
/** A zone that the report already has is previewed, even if it could not be set today. */
const typedSchedule = scheduleFields.extend({ timeZone: storedTimeZone });
const SIDE_BY_SIDE = { display: 'grid', gap: 1, gridAutoFlow: { sm: 'column' } };
const QUIET = { typography: 'caption', color: 'text.secondary' };
const CYCLES = {
  Hourly: 'hour',
  Daily: 'day',
  Weekly: 'week',
  Monthly: 'month',
  Quarterly: 'quarter',
};

type Preview = SchedulePreview & Partial<Schedule>;

/** Only the server knows the calendars, and which slots a report has had. */
function usePreview(
  schedule: Schedule | undefined,
  reportId: string | undefined,
): UseQueryResult<Preview> {
  const { previewSchedule } = useActions();
  const opened = useFormContext<Schedule>().formState.defaultValues;
  const timeZone = changedZone(schedule?.timeZone, reportId && opened?.timeZone);
  return useQuery({
    queryKey: ['schedule-preview', schedule, reportId],
    async queryFn() {
      const body = { ...schedule, timeZone, reportId, from: new Date().toISOString(), count: 3 };
      return { ...schedule, ...(await previewSchedule(body)) };
    },
    enabled: schedule !== undefined,
    placeholderData: keepPreviousData,
    refetchInterval: LIVE_REFRESH_MS,
    gcTime: 0,
  });
}

function Runs({ runs, passedOver, timeZone, schedule = 'Daily', period }: Preview): ReactNode {
  const isPaused = useWatch({ name: 'isActive' }) === false;
  if (runs.length === 0) {
    return (
      <Alert severity="warning" sx={{ mt: 1 }}>
        {scheduleMessages.noDay}.
      </Alert>
    );
  }
  const title = isPaused ? 'The report is paused. Next runs if it is activated' : 'Next runs';
  const isNamedByDates = period === null && schedule !== 'Hourly';
  return (
    <>
      <Box aria-hidden sx={{ mt: 1, mb: 0.75, ...QUIET }}>
        {title}
      </Box>
      <List component="ol" aria-label={title} disablePadding sx={SIDE_BY_SIDE}>
        {runs.map((slot) => (
          <li key={slot.at + slot.startDate}>
            <TwoLines
              main={formatDateTime(slot.at, timeZone)}
              note={`Covers ${formatPeriod(slot)}`}
            />
          </li>
        ))}
      </List>
      {passedOver.map((slot) => (
        <Box key={slot.at} sx={{ mt: 1, ...QUIET }}>
          Nothing goes out on {formatDateTime(slot.at, timeZone)}, because there is a delivery for{' '}
          {isNamedByDates ? formatPeriod(slot) : `that ${CYCLES[schedule]}`} already. To mail it
          again, use Run Now.
        </Box>
      ))}
    </>
  );
}

/** The schedule in the form as a sentence, and when the scheduler would send the report under it. */
export function NextRuns({ reportId }: { reportId?: string }): ReactNode {
  const values: unknown[] = useWatch({ name: FIELDS });
  const typed = Object.fromEntries(FIELDS.map((field, index) => [field, values[index]]));
  const schedule = typedSchedule.safeParse(withDayDefaults(typed)).data;
  const calendarName = useCalendarName(schedule?.calendarId);
  const { data, error } = usePreview(schedule, reportId);
  if (!schedule) return null;
  return (
    <Paper variant="inset">
      <Typography variant="body2" aria-live="polite" sx={{ fontWeight: 550 }}>
        {scheduleSentence(schedule, calendarName)}.
      </Typography>
      {error && <Box sx={{ mt: 1, ...QUIET }}>The next runs are not known. {error.message}</Box>}
      {data && !error && <Runs {...data} />}
    </Paper>
  );
}
