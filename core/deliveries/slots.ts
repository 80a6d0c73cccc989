import type { DeliveryEvent } from '../../contracts/delivery-events.ts';
import { invalid } from '../../contracts/errors.ts';
import {
  type DueSlot,
  type Schedule,
  scheduleFields,
  scheduleMessages,
} from '../../contracts/schedule.ts';
import { slotsAfter } from '../../contracts/slots.ts';
import type { WorkingDays } from '../../contracts/working-days.ts';
import type { AutoMail } from '../../domain/reports.ts';
import { loadCalendar } from '../calendars/load.ts';
import { isoNow } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import { loadDelivery } from './requests.ts';
import { type CalendarVersion, presentCalendar } from './working-days.ts';

type Log = Pick<Core, 'journal' | 'clock'>;
type Scheduled = AutoMail & { lastRun?: string | null };

/** Names a slot's delivery, and so its stream: a cycle is requested once, whoever asks and when. */
export function slotDeliveryId(reportId: string, { cycle }: DueSlot): string {
  return `${reportId}_${cycle.name}`;
}

interface SlotDelivery {
  id: string;
  exists: boolean;
}

async function firstNotVoid(core: Pick<Core, 'journal'>, firstId: string): Promise<SlotDelivery> {
  for (let number = 1; ; number++) {
    const id = number === 1 ? firstId : `${firstId}_${number}`;
    const delivery = await loadDelivery(core, id);
    if (!delivery?.isVoid) return { id, exists: delivery !== null };
  }
}

/** The delivery that counts for a slot's cycle, or is still to be made. */
export async function slotDelivery(
  core: Pick<Core, 'journal'>,
  reportId: string,
  slot: DueSlot,
): Promise<SlotDelivery> {
  for (const name of slot.cycle.aliases) {
    const other = await firstNotVoid(core, `${reportId}_${name}`);
    if (other.exists) return other;
  }
  return firstNotVoid(core, slotDeliveryId(reportId, slot));
}

/** Where a scheduler goes on from once a delivery is void: before its slot, and not after now. */
export function resumeAfter({
  at,
  data,
}: DeliveryEvent & { type: 'DeliveryVoided'; at: string }): string {
  return new Date(Math.min(Date.parse(data.scheduledFor) - 1, Date.parse(at))).toISOString();
}

/** The scheduler's own rule: a slot sends nothing if its cycle's delivery exists already. */
export async function isTaken(core: Log, reportId: string, slot: DueSlot): Promise<boolean> {
  return (await slotDelivery(core, reportId, slot)).exists;
}

export async function checkCalendarExists(core: Log, { calendarId }: Schedule): Promise<void> {
  if (calendarId === null) return;
  const calendar = await loadCalendar(core, calendarId);
  if (!calendar || calendar.deleted)
    throw invalid({ calendarId: scheduleMessages.unknownCalendar });
}

/** Refuses a schedule whose calendar does not exist, or leaves it no day. */
export async function checkSchedule(core: Log, schedule: Schedule): Promise<void> {
  if (schedule.calendarId === null) return;
  await checkCalendarExists(core, schedule);
  const { works } = await presentCalendar(core, schedule);
  if (!firstSlot(schedule, works, isoNow(core.clock)))
    throw invalid({ calendarId: scheduleMessages.noDay });
}

const SCHEDULE_FIELDS = Object.keys(scheduleFields.shape);
const MOST_REMEMBERED = 20_000;
const DAY_MS = 86_400_000;

/** Time-zone arithmetic is slow, and a schedule's next slot holds until it has passed. */
const remembered = new Map<
  string,
  { works: WorkingDays; from: number; until: number; slot: DueSlot | null }
>();

/** A schedule's first slot after `at`, or `null` if its calendar leaves it none. */
export function firstSlot(
  schedule: Schedule,
  works: WorkingDays,
  at: string,
  key = JSON.stringify(schedule, SCHEDULE_FIELDS),
): DueSlot | null {
  const from = Date.parse(at);
  const known = remembered.get(key);
  if (known?.works === works && known.from <= from && from < known.until) return known.slot;
  const slot = slotsAfter(schedule, at, works).next().value ?? null;
  if (remembered.size >= MOST_REMEMBERED) remembered.clear();
  remembered.set(key, { works, from, until: slot ? Date.parse(slot.at) : from + DAY_MS, slot });
  return slot;
}

/** The first slot that will send the report, given the first slot of its schedule. */
export async function nextRunOf(
  core: Log,
  report: Scheduled,
  first: DueSlot | null,
  calendar: CalendarVersion,
): Promise<DueSlot | null> {
  const { id, definition, createdAt, scheduledSince, lastRun } = report;
  // A coming slot's cycle can have a delivery only if the slot was moved or the clock went back.
  const moves = [
    scheduledSince === createdAt ? '' : scheduledSince,
    definition.workingDay === null ? '' : calendar.since,
  ];
  const mayBeTaken = ({ at, cycle }: DueSlot): boolean =>
    moves.some((movedAt) => cycle.eve <= movedAt.slice(0, 10)) || at <= (lastRun ?? '');
  let slot = first;
  while (slot && mayBeTaken(slot) && (await isTaken(core, id, slot))) {
    slot = slotsAfter(definition, slot.at, calendar.works).next().value ?? null;
  }
  return slot;
}

/** When the report next goes out: `null` if it is paused or deleted, or has no day left. */
export async function nextRunTime(core: Log, report: Scheduled): Promise<string | null> {
  if (!report.isActive || report.deleted) return null;
  const calendar = await presentCalendar(core, report.definition);
  const first = firstSlot(report.definition, calendar.works, isoNow(core.clock));
  return (await nextRunOf(core, report, first, calendar))?.at ?? null;
}
