// What most schedules do without: chosen hours and weekdays, working days, and another period.
import { Box } from '@mui/material';
import type { ReactElement } from 'react';
import { SelectInput, type SelectInputProps } from 'react-admin';
import { useWatch } from 'react-hook-form';
import { periodName } from '../../../contracts/periods.ts';
import {
  fieldsInUse,
  type Schedule,
  USUAL_PERIOD,
  USUAL_TIMING,
} from '../../../contracts/schedule.ts';
import { MoreOptions } from '../../components/Inputs.tsx';
import {
  PERIOD_WORDS,
  QUARTERS,
  twoDigits,
  WEEKDAYS,
  workingDayWords,
} from '../auto-mail/schedule-wording.ts';
import { TogglesInput } from './TogglesInput.tsx';
import { useCalendars } from './useCalendars.ts';

export const INPUT_GRID = {
  display: 'grid',
  gap: 2,
  gridTemplateColumns: 'repeat(auto-fit, minmax(190px, 1fr))',
};

const FIELDS = ['hours', 'daysOfWeek', 'workingDay', 'calendarId', 'period'] as const;
const SUMMARIES = {
  Hourly: 'Hours, weekdays, holidays and the dates covered',
  Daily: 'Weekdays, holidays and the dates covered',
  Weekly: 'The dates covered',
  Monthly: 'Working days, holidays and the dates covered',
  Quarterly: 'Working days, holidays and the dates covered',
};
const NONE = 'none';
const HOURS = USUAL_TIMING.hours.map((id) => ({ id, name: twoDigits(id) }));
const DAYS = WEEKDAYS.map(({ id, name }) => ({ id, name: name.slice(0, 3) }));
/** From the last, which is wanted most, through the 23 that a month of five-day weeks can have. */
const WORKING_DAYS = [-1, -2, -3, -4, -5, ...Array.from({ length: 23 }, (_, index) => index + 1)];

function capitalised(words: string): string {
  return words.charAt(0).toUpperCase() + words.slice(1);
}

interface OptionalProps extends Pick<SelectInputProps, 'label' | 'helperText'> {
  source: string;
  /** Words `null`. */
  none: string;
  choices: { id: string | number; name: string }[];
}

function OptionalSelect({ none, choices, ...input }: OptionalProps): ReactElement {
  return (
    <SelectInput
      {...input}
      isRequired
      translateChoice={false}
      choices={[{ id: NONE, name: none }, ...choices]}
      format={(value: unknown) => value ?? NONE}
      parse={(value: unknown) => (value === NONE ? null : value)}
    />
  );
}

function WorkingDayInput({ chosen }: { chosen: number | null }): ReactElement {
  const offered = new Set([...WORKING_DAYS, chosen ?? 1]);
  return (
    <OptionalSelect
      source="workingDay"
      label="Working Day"
      none="None"
      choices={[...offered].map((id) => ({ id, name: capitalised(workingDayWords(id)) }))}
      helperText="In place of the day of the month."
    />
  );
}

function CalendarInput({ chosen, byDay }: { chosen: string | null; byDay: boolean }): ReactElement {
  const { calendars, hasFailed } = useCalendars();
  const known = calendars ?? [];
  const isListed = chosen === null || known.some(({ id }) => id === chosen);
  const unlisted = isListed ? [] : [{ id: chosen, name: calendars ? 'A deleted calendar' : '…' }];
  let help = byDay ? 'Runs on its working days only.' : 'Says which days are working days.';
  if (calendars?.length === 0) help = 'An admin can add calendars under Delivery Setup.';
  if (hasFailed) help = 'The calendars could not be loaded.';
  return (
    <OptionalSelect
      source="calendarId"
      label="Calendar"
      none={byDay ? 'None' : 'None: Monday to Friday'}
      choices={[...known, ...unlisted]}
      helperText={help}
    />
  );
}

function PeriodInput({ schedule }: Pick<Schedule, 'schedule'>): ReactElement {
  return (
    <OptionalSelect
      source="period"
      label="Dates Covered"
      none={`Usual: ${PERIOD_WORDS[USUAL_PERIOD[schedule]]}`}
      choices={periodName.options.map((id) => ({ id, name: capitalised(PERIOD_WORDS[id]) }))}
      helperText="The query's :start_date to :end_date."
    />
  );
}

export function TimingOptions(): ReactElement {
  const [schedule, hours, daysOfWeek, workingDay, calendarId, period] = useWatch<
    Schedule,
    ['schedule', ...typeof FIELDS]
  >({ name: ['schedule', ...FIELDS] });
  const inUse = fieldsInUse({ schedule, workingDay, period });
  const isUsual =
    hours.length === HOURS.length &&
    daysOfWeek.length === DAYS.length &&
    [workingDay, calendarId, period].every((value) => value === null);
  return (
    <MoreOptions
      label="Days and Dates"
      summary={SUMMARIES[schedule]}
      fields={[...FIELDS]}
      startOpen={!isUsual}
    >
      {inUse.hours && (
        <TogglesInput source="hours" label="Hours" choices={HOURS} columns={{ xs: 6, sm: 12 }} />
      )}
      {inUse.daysOfWeek && (
        <TogglesInput source="daysOfWeek" label="Days" choices={DAYS} columns={{ xs: 7, sm: 7 }} />
      )}
      <Box sx={INPUT_GRID}>
        {inUse.workingDay && <WorkingDayInput chosen={workingDay} />}
        {inUse.calendarId && <CalendarInput chosen={calendarId} byDay={inUse.daysOfWeek} />}
        <PeriodInput schedule={schedule} />
        {inUse.quarterStartMonth && schedule !== 'Quarterly' && (
          <SelectInput
            isRequired
            source="quarterStartMonth"
            label="Quarters Start In"
            choices={QUARTERS}
          />
        )}
      </Box>
    </MoreOptions>
  );
}
