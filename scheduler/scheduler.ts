import pLimit from 'p-limit';
import { START } from '../adapters/event-log/port.ts';
import { SYSTEM } from '../contracts/envelope.ts';
import { Unavailable } from '../contracts/errors.ts';
import { CLOCK } from '../contracts/limits.ts';
import type { ReportEvent } from '../contracts/report-events.ts';
import { isoNow } from '../core/clock/clock.ts';
import { type Correction, countedAt } from '../core/clock/corrections.ts';
import type { ClockHistory } from '../core/clock/history.ts';
import type { Core } from '../core/core.ts';
import { requestFor } from '../core/deliveries/requests.ts';
import { slotDelivery } from '../core/deliveries/slots.ts';
import { type CalendarVersion, calendarVersions } from '../core/deliveries/working-days.ts';
import { loadInstallation } from '../core/installation.ts';
import { causedBy } from '../core/journal/cause.ts';
import { deliveryDecider, deliveryStream } from '../domain/deliveries.ts';
import { reportStream } from '../domain/reports.ts';
import type { CoreWithModels } from '../projections/engine/read-models.ts';
import { AT_ONCE, type Entry, keepAgenda, rewindIfDue } from './agenda.ts';
import { calendarIdsOf, owedSlots } from './owed-slots.ts';

const TICK_MS = 1000;
const REPORTS_AT_ONCE = 16;
const AFTER_FAULT_MS = 60_000;
/** A calendar that leaves no day in the years searched may have one after them. */
const WITHOUT_DAY_MS = 86_400_000;

/** What holds for every report. */
interface Times {
  corrections: Correction[];
  restoredAt: string | null;
}

/** Requests the report's owed slots in order, and gives the time of its next. */
export async function requestOwed(
  core: Core,
  reportId: string,
  entry: Entry,
  { corrections, restoredAt }: Times,
): Promise<number> {
  const { journal } = core;
  const events = await journal.read<ReportEvent>(reportStream('auto_mail', reportId));
  const history = events.map((event) => ({ ...event, at: countedAt(corrections, event) }));
  const { after } = entry;
  // Set before the calendars are read, so that an edit of one is either read or wakes the report.
  entry.calendarIds = calendarIdsOf(history, after);
  const calendars = new Map<string, CalendarVersion[]>();
  for (const id of entry.calendarIds) {
    calendars.set(id, await calendarVersions(core, id, after, corrections));
  }
  const decidedAt = isoNow(core.clock);
  const owed = owedSlots(history, { after, now: decidedAt, restoredAt, calendars });
  if (!owed) return core.clock.now() + AFTER_FAULT_MS;
  const { slots, unrecorded, next } = owed;
  if (unrecorded > 0) {
    core.logger.warn(
      { reportId, slots: unrecorded },
      'An hourly report missed more slots than its history lists',
    );
  }
  for (const { slot, report, missed } of slots) {
    const { id: deliveryId } = await slotDelivery(core, reportId, slot);
    // A request must bear the time of the clock that made it due, or it could not be found void.
    const at = isoNow(core.clock);
    if (Date.parse(at) < Date.parse(decidedAt) - CLOCK.toleranceMs) return AT_ONCE;
    const request = await requestFor(core, report, { deliveryId, trigger: 'schedule' }, slot);
    const command = { type: 'Request', request, missed } as const;
    await journal.execute(
      deliveryStream(deliveryId),
      deliveryDecider,
      command,
      causedBy(SYSTEM, at),
    );
    entry.after = slot.at;
  }
  if (next) return Date.parse(next.at);
  return calendars.size > 0 ? core.clock.now() + WITHOUT_DAY_MS : Infinity;
}

async function lookAt(
  core: CoreWithModels,
  reportId: string,
  entry: Entry,
  times: Times,
): Promise<void> {
  rewindIfDue(entry, core.clock);
  // An edit that comes meanwhile sets it back, and must not be overwritten.
  entry.lookAt = Infinity;
  const next = await requestOwed(core, reportId, entry, times).catch((err: unknown) => {
    if (err instanceof Unavailable) return 0;
    core.logger.error({ err, reportId }, 'Scheduling a report failed');
    return core.clock.now() + AFTER_FAULT_MS;
  });
  entry.lookAt = Math.min(entry.lookAt, next);
}

async function timesOf(core: CoreWithModels, clock: ClockHistory): Promise<Times> {
  const corrections = clock.corrections.filter((each) => each.was === 'ahead' || each.witnessed);
  const restored = (await loadInstallation(core))?.restored;
  return { corrections, restoredAt: restored ? countedAt(corrections, restored) : null };
}

/** Any number may run at once: a slot's stream can be started only once. */
export function startScheduler(
  core: CoreWithModels,
  clockHistory: () => ClockHistory | null,
): void {
  /** The clock's last jump that the agenda allows for. */
  let allowedFor = START;
  const agenda = keepAgenda(core, () => (allowedFor = START));
  const limit = pLimit(REPORTS_AT_ONCE);
  core.tasks.repeat('Scheduling', TICK_MS, async () => {
    const clock = clockHistory();
    if (!clock) return;
    if (clock.toldUpTo !== allowedFor) agenda.forEach((entry) => (entry.lookAt = AT_ONCE));
    allowedFor = clock.toldUpTo;
    const time = core.clock.now();
    const due: [string, Entry][] = [];
    agenda.forEach((entry, id) => entry.lookAt <= time && due.push([id, entry]));
    if (due.length === 0) return;
    // In an outage this throws, and so it is logged once and not for every report.
    const times = await timesOf(core, clock);
    await limit.map(due, async ([id, entry]) => {
      if (!core.tasks.stopping.aborted) await lookAt(core, id, entry, times);
    });
  });
}
