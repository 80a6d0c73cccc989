import Box from '@mui/material/Box';
import type { ReactElement } from 'react';
import { SelectInput } from 'react-admin';
import { useWatch } from 'react-hook-form';
import { FIELDS_IN_USE, frequency, type Schedule } from '../../../../contracts/schedule.ts';
import { DateTimeInput } from '../../../components/Inputs.tsx';
import { TimeZoneInput } from '../../form/CommonInputs.tsx';
import { NextRuns } from './NextRuns.tsx';
import { MONTH_DAYS, QUARTERS, WEEKDAYS } from './wording.ts';

const FREQUENCIES = frequency.options.map((id) => ({ id, name: id }));
const DAY_INPUTS = {
  dayOfWeek: { label: 'Day of Week', choices: WEEKDAYS },
  dayOfMonth: { label: 'Day of Month', choices: MONTH_DAYS },
  quarterStartMonth: { label: 'Quarters Start In', choices: QUARTERS },
};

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
