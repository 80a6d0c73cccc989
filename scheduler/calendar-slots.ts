// A schedule's slots under a calendar that is edited as time passes.
import type { DueSlot, Schedule } from '../contracts/schedule.ts';
import { slotsAfter } from '../contracts/slots.ts';
import type { WorkingDays } from '../contracts/working-days.ts';
import type { CalendarVersion } from '../core/deliveries/working-days.ts';

/**
 * The slot of a month or quarter that was still to come when an edit moved its working day into the
 * past. It is due at the moment of the edit, for the dates of its new day.
 */
function overtaken(
  schedule: Schedule,
  before: WorkingDays,
  { since, works }: CalendarVersion,
): DueSlot | null {
  if (schedule.workingDay === null) return null;
  const promised = slotsAfter(schedule, since, before).next().value;
  if (!promised) return null;
  for (const slot of slotsAfter(schedule, `${promised.cycle.eve}T00:00:00.000Z`, works)) {
    if (slot.at > since) break;
    if (slot.cycle.name === promised.cycle.name) return { ...slot, at: since };
  }
  return null;
}

/** Every slot later than `from`, in order, each by the calendar as it was at the time. */
export function* slotsUnder(
  schedule: Schedule,
  versions: CalendarVersion[],
  { from, now }: { from: string; now: string },
): Generator<DueSlot, undefined> {
  for (const [index, version] of versions.entries()) {
    const until = versions[index + 1]?.since;
    if (until !== undefined && until <= from) continue;
    const before = version.since > from ? versions[index - 1] : undefined;
    const late = before && overtaken(schedule, before.works, version);
    if (late) yield late;
    const start = before ? version.since : from;
    for (const slot of slotsAfter(schedule, start, version.works, until ?? now)) {
      if (until !== undefined && slot.at > until) break;
      yield slot;
    }
  }
}
