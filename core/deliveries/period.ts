import { invalid } from '../../contracts/errors.ts';
import { type Period, type Schedule, scheduleMessages } from '../../contracts/schedule.ts';
import { periodAt } from '../../contracts/slots.ts';
import { isoNow } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import { presentCalendar } from './working-days.ts';

/** The period that Run Now covers. */
export async function periodNow(
  core: Pick<Core, 'journal' | 'clock'>,
  schedule: Schedule,
): Promise<Period> {
  const { works } = await presentCalendar(core, schedule);
  const period = periodAt(schedule, isoNow(core.clock), works);
  if (!period) throw invalid({ startDate: scheduleMessages.noWorkingDayBefore });
  return period;
}
