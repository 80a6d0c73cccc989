import { Box } from '@mui/material';
import type { ReactElement } from 'react';
import { SelectInput } from 'react-admin';
import { useWatch } from 'react-hook-form';
import { fieldsInUse, frequency, type Schedule } from '../../../contracts/schedule.ts';
import { DateTimeInput } from '../../components/Inputs.tsx';
import { TimeZoneInput } from '../form/inputs.tsx';
import { NextRuns } from '../schedule/NextRuns.tsx';
import { INPUT_GRID, TimingOptions } from '../schedule/TimingOptions.tsx';
import { MONTH_DAYS, QUARTERS, twoDigits, WEEKDAYS } from './schedule-wording.ts';

const FREQUENCIES = frequency.options.map((id) => ({ id, name: id }));
const DAY_INPUTS = [
  { source: 'dayOfWeek', label: 'Day of Week', choices: WEEKDAYS },
  { source: 'dayOfMonth', label: 'Day of Month', choices: MONTH_DAYS },
  { source: 'quarterStartMonth', label: 'Quarters Start In', choices: QUARTERS },
] as const;

/** An hourly report uses only the minute of its time. The hour is kept for a change back. */
function MinuteInput(): ReactElement {
  const hour = useWatch<Schedule, 'scheduleTime'>({ name: 'scheduleTime' }).slice(0, 2) || '09';
  const choices = Array.from({ length: 60 }, (_, minute) => ({
    id: `${hour}:${twoDigits(minute)}`,
    name: twoDigits(minute),
  }));
  return <SelectInput isRequired source="scheduleTime" label="Minute" choices={choices} />;
}

export function ScheduleInputs({ reportId }: { reportId?: string }): ReactElement {
  const [schedule, workingDay] = useWatch<Schedule, ['schedule', 'workingDay']>({
    name: ['schedule', 'workingDay'],
  });
  const inUse = fieldsInUse({ schedule, workingDay });
  return (
    <>
      <Box sx={INPUT_GRID}>
        <SelectInput isRequired source="schedule" label="Schedule" choices={FREQUENCIES} />
        {DAY_INPUTS.filter(({ source }) => inUse[source]).map((input) => (
          <SelectInput isRequired key={input.source} {...input} />
        ))}
        {schedule === 'Hourly' ? (
          <MinuteInput />
        ) : (
          <DateTimeInput source="scheduleTime" label="Schedule Time" type="time" />
        )}
        <TimeZoneInput />
      </Box>
      <TimingOptions />
      <NextRuns reportId={reportId} />
    </>
  );
}
