import { DateTime } from 'luxon';
import { invalid } from '../../contracts/errors.ts';
import {
  CALENDAR_PREVIEW,
  type Schedule,
  scheduleMessages,
  type SchedulePreview,
  withoutCycle,
} from '../../contracts/schedule.ts';
import { periodAt, slotsAfter } from '../../contracts/slots.ts';
import { isoNow } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import { checkCalendarExists, isTaken } from './slots.ts';
import { presentCalendar } from './working-days.ts';

/** The latest instant that a preview reaches, in milliseconds. */
function previewEnd({ calendarId }: Schedule, from: string): number {
  if (calendarId === null) return Infinity;
  const { firstYear, lastYear, yearsAhead } = CALENDAR_PREVIEW;
  const start = DateTime.fromISO(from, { zone: 'utc' });
  if (start.year < firstYear || start.year > lastYear)
    throw invalid({ from: scheduleMessages.outsideCalendar });
  return start.plus({ years: yearsAhead }).toMillis();
}

/** The next `count` slots that would send a report under `schedule`, which need not be its own. */
export async function previewSchedule(
  core: Pick<Core, 'journal' | 'clock'>,
  schedule: Schedule,
  { reportId, from, count }: { reportId?: string; from: string; count: number },
): Promise<SchedulePreview> {
  const end = previewEnd(schedule, from);
  await checkCalendarExists(core, schedule);
  const { works } = await presentCalendar(core, schedule);
  const today = isoNow(core.clock).slice(0, 10);
  const currentPeriod = periodAt(schedule, from, works);
  const preview: SchedulePreview = { runs: [], passedOver: [], currentPeriod };
  for (const slot of slotsAfter(schedule, from, works)) {
    if (Date.parse(slot.at) > end) break;
    // A cycle that has not yet begun in any zone has no delivery, so the log need not be asked.
    const mayBeTaken = reportId !== undefined && slot.cycle.eve <= today;
    const taken = mayBeTaken && (await isTaken(core, reportId, slot));
    (taken ? preview.passedOver : preview.runs).push(withoutCycle(slot));
    if (preview.runs.length === count) break;
  }
  return preview;
}
