import { expect, it } from 'vitest';
import { type Schedule, SCHEDULE_DEFAULTS } from '../../../contracts/schedule.ts';
import { describeSchedule, scheduleSentence } from '../auto-mail/schedule-wording.ts';

const calendarId = 'c';

it.each<[Partial<Schedule>, string, string]>([
  [{}, 'Daily at 09:00', 'Every day at 09:00, covering the previous day'],
  [
    { schedule: 'Monthly', workingDay: 3, calendarId },
    'Monthly on the 3rd working day (Germany) at 09:00',
    'On the 3rd working day of every month (Germany) at 09:00, covering the previous month',
  ],
  [
    { schedule: 'Quarterly', dayOfMonth: 31, quarterStartMonth: 2 },
    'Quarterly on the last day of Feb, May, Aug, Nov at 09:00',
    'On the last day of February, May, August and November at 09:00, covering the previous quarter',
  ],
  [
    { schedule: 'Weekly', period: 'previous_working_day', calendarId },
    'Weekly on Monday at 09:00, covering the previous working day (Germany)',
    'Every Monday at 09:00, covering the previous working day (Germany)',
  ],
  [
    { schedule: 'Hourly', scheduleTime: '09:15' },
    'Hourly at 15 minutes past',
    'Every hour at 15 minutes past, covering the same day',
  ],
  [
    { schedule: 'Hourly', hours: [8, 9, 10], calendarId },
    'Hourly on working days (Germany) from 08:00 to 10:00',
    'Every hour from 08:00 to 10:00 on working days (Germany), covering the same day',
  ],
  [
    { schedule: 'Hourly', hours: [8, 12, 16], daysOfWeek: [1, 3] },
    'Hourly on Monday and Wednesday at 08:00, 12:00 and 16:00',
    'On Monday and Wednesday at 08:00, 12:00 and 16:00, covering the same day',
  ],
])('words %j', (fields, card, sentence) => {
  const schedule: Schedule = {
    ...SCHEDULE_DEFAULTS,
    schedule: 'Daily',
    timeZone: 'UTC',
    ...fields,
  };
  expect(describeSchedule(schedule, 'Germany')).toBe(card);
  expect(scheduleSentence(schedule, 'Germany')).toBe(sentence);
});
