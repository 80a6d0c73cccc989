import { type Period, periodEndedBy, type Schedule } from '../../contracts/schedule.ts';
import { isoNow } from '../clock/clock.ts';
import type { Core } from '../core.ts';

/** The period that Run Now covers. */
export async function periodNow(core: Core, schedule: Schedule): Promise<Period> {
  return periodEndedBy(schedule, isoNow(core.clock));
}
