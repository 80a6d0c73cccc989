import type { ReactNode } from 'react';
import type { Schedule } from '../../../contracts/schedule.ts';
import { describeSchedule } from '../auto-mail/schedule-wording.ts';
import { useCalendarName } from './useCalendars.ts';

/** A schedule in a few words, with its calendar's name. */
export function ScheduleText({ schedule }: { schedule: Omit<Schedule, 'timeZone'> }): ReactNode {
  return describeSchedule(schedule, useCalendarName(schedule.calendarId));
}
