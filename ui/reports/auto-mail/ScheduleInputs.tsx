import { Box, List, Paper } from '@mui/material';
import { keepPreviousData, useQuery } from '@tanstack/react-query';
import type { ReactElement, ReactNode } from 'react';
import { SelectInput } from 'react-admin';
import { useFormContext, useWatch } from 'react-hook-form';
import {
  FIELDS_IN_USE,
  frequency,
  type Schedule,
  scheduleFields,
  type SchedulePreview,
} from '../../../contracts/schedule.ts';
import { changedZone, storedTimeZone } from '../../../contracts/time-zones.ts';
import { useActions } from '../../api/data-provider.ts';
import { LIVE_REFRESH_MS } from '../../api/hooks.ts';
import { formatDateTime, formatPeriod } from '../../components/format.ts';
import { DateTimeInput } from '../../components/Inputs.tsx';
import { TwoLines } from '../../components/Rows.tsx';
import { TimeZoneInput } from '../form/inputs.tsx';
import { MONTH_DAYS, QUARTERS, WEEKDAYS } from './schedule-wording.ts';

const FREQUENCIES = frequency.options.map((id) => ({ id, name: id }));
const DAY_INPUTS = {
  dayOfWeek: { label: 'Day of Week', choices: WEEKDAYS },
  dayOfMonth: { label: 'Day of Month', choices: MONTH_DAYS },
  quarterStartMonth: { label: 'Quarters Start In', choices: QUARTERS },
};
const FIELDS = scheduleFields.keyof().options;
/** A zone that the report already has is previewed, even if it could not be set today. */
const typedSchedule = scheduleFields.extend({ timeZone: storedTimeZone });
const SIDE_BY_SIDE = { display: 'grid', gap: 1, gridAutoFlow: { sm: 'column' } };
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
function NextRuns({ reportId }: { reportId?: string }): ReactNode {
  const values: unknown[] = useWatch({ name: FIELDS });
  const isPaused = useWatch({ name: 'isActive' }) === false;
  const typed = Object.fromEntries(FIELDS.map((field, index) => [field, values[index]]));
  const preview = usePreview(typedSchedule.safeParse(typed).data, reportId);
  if (!preview) return null;
  const { runs, passedOver, timeZone } = preview;
  const title = isPaused ? 'The report is paused. Next runs if it is activated' : 'Next runs';
  return (
    <Paper variant="inset">
      <Box aria-hidden sx={{ mb: 0.75, ...QUIET }}>
        {title}
      </Box>
      <List component="ol" aria-label={title} disablePadding sx={SIDE_BY_SIDE}>
        {runs.map((slot) => (
          <li key={slot.startDate}>
            <TwoLines
              main={formatDateTime(slot.at, timeZone)}
              note={`Covers ${formatPeriod(slot)}`}
            />
          </li>
        ))}
      </List>
      {passedOver.map((slot) => (
        <Box key={slot.startDate} sx={{ mt: 1, ...QUIET }}>
          Nothing goes out on {formatDateTime(slot.at, timeZone)}, because there is a delivery for{' '}
          {formatPeriod(slot)} already. To mail it again, use Run Now.
        </Box>
      ))}
    </Paper>
  );
}

export function ScheduleInputs({ reportId }: { reportId?: string }): ReactElement {
  const chosen = useWatch<Schedule, 'schedule'>({ name: 'schedule' });
  return (
    <>
      <Box
        sx={{
          display: 'grid',
          gap: 2,
          gridTemplateColumns: 'repeat(auto-fit, minmax(190px, 1fr))',
        }}
      >
        <SelectInput isRequired source="schedule" label="Schedule" choices={FREQUENCIES} />
        {FIELDS_IN_USE[chosen].map((name) => (
          <SelectInput isRequired key={name} source={name} {...DAY_INPUTS[name]} />
        ))}
        <DateTimeInput source="scheduleTime" label="Schedule Time" type="time" />
        <TimeZoneInput />
      </Box>
      <NextRuns reportId={reportId} />
    </>
  );
}
