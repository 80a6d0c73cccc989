import type { DeliveryEvent } from '../../contracts/delivery-events.ts';
import { type Period, type Schedule, type Slot, slotsAfter } from '../../contracts/schedule.ts';
import type { AutoMail } from '../../domain/reports.ts';
import { isoNow } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import { loadDelivery, slotDeliveryId } from './requests.ts';

/** The delivery that counts for a period, or is still to be made: the first that is not void. */
export async function slotDelivery(
  core: Pick<Core, 'journal'>,
  reportId: string,
  period: Period,
): Promise<{ id: string; exists: boolean }> {
  const firstId = slotDeliveryId(reportId, period);
  for (let number = 1; ; number++) {
    const id = number === 1 ? firstId : `${firstId}_${number}`;
    const delivery = await loadDelivery(core, id);
    if (!delivery?.isVoid) return { id, exists: delivery !== null };
  }
}

/** Where a scheduler goes on from once a delivery is void: before its slot, and not after now. */
export function resumeAfter({
  at,
  data,
}: DeliveryEvent & { type: 'DeliveryVoided'; at: string }): string {
  return new Date(Math.min(Date.parse(data.scheduledFor) - 1, Date.parse(at))).toISOString();
}

type Log = Pick<Core, 'journal' | 'clock'>;

export interface ComingSlots {
  runs: Slot[];
  /** The slots before the last of `runs` that will send nothing. */
  passedOver: Slot[];
}

/** The scheduler's own rule: a slot sends nothing if its period's delivery exists already. */
async function isTaken(core: Log, reportId: string, slot: Slot): Promise<boolean> {
  return (await slotDelivery(core, reportId, slot)).exists;
}

/** The next `count` slots that would send the report under `schedule`, which need not be its own. */
export async function comingSlots(
  core: Log,
  reportId: string,
  schedule: Schedule,
  { from, count }: { from: string; count: number },
): Promise<ComingSlots> {
  const today = isoNow(core.clock).slice(0, 10);
  const coming: ComingSlots = { runs: [], passedOver: [] };
  const slots = slotsAfter(schedule, from);
  while (coming.runs.length < count) {
    const slot = slots.next().value;
    // A period that has not yet ended in any zone has no delivery, so the log need not be asked.
    const taken = slot.endDate <= today && (await isTaken(core, reportId, slot));
    (taken ? coming.passedOver : coming.runs).push(slot);
  }
  return coming;
}

/** The first slot that will send the report, given the first slot of its schedule. */
export async function nextRunOf(
  core: Log,
  report: AutoMail & { lastRun?: string | null },
  first: Slot,
): Promise<Slot> {
  const { id, definition, createdAt, scheduledSince, lastRun } = report;
  // A coming slot's period can have a delivery only if the schedule changed or the clock went back.
  const mayBeTaken = (slot: Slot): boolean =>
    (scheduledSince !== createdAt && slot.endDate <= scheduledSince.slice(0, 10)) ||
    slot.at <= (lastRun ?? '');
  let slot = first;
  while (mayBeTaken(slot) && (await isTaken(core, id, slot))) {
    slot = slotsAfter(definition, slot.at).next().value;
  }
  return slot;
}
