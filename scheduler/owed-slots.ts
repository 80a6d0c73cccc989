import type { MissCause } from '../contracts/deliveries.ts';
import type { Recorded } from '../contracts/envelope.ts';
import { CLOCK } from '../contracts/limits.ts';
import type { ReportEvent } from '../contracts/report-events.ts';
import type { DueSlot } from '../contracts/schedule.ts';
import { type CalendarVersion, NO_CALENDAR } from '../core/deliveries/working-days.ts';
import { type AutoMail, isAutoMail, type Report, reportDecider } from '../domain/reports.ts';
import { slotsUnder } from './calendar-slots.ts';

/** Of one gap in an hourly report, so that a long downtime does not flood the log. */
const MOST_MISSED_HOURS = 24;

export interface OwedSlot {
  slot: DueSlot;
  /** The report as it was when that schedule was last in force. */
  report: AutoMail;
  missed?: MissCause;
}

export interface Owed {
  /** Oldest first. */
  slots: OwedSlot[];
  /** The missed hours that are not among `slots`. */
  unrecorded: number;
  next: DueSlot | null;
}

/** A stretch of time in which a report was active and kept one schedule. */
interface Span {
  report: AutoMail;
  until: string | null;
}

function spansOf(history: Recorded<ReportEvent>[]): Span[] {
  const spans: Span[] = [];
  let report: Report | null = null;
  for (const event of history) {
    const before: Report | null = report;
    report = reportDecider.evolve(before, event);
    if (!before?.isActive || !isAutoMail(before)) continue;
    const goesOn = report?.isActive && report.scheduledSince === before.scheduledSince;
    if (!goesOn) spans.push({ report: before, until: event.at });
  }
  if (!report || report.deleted || !isAutoMail(report)) return [];
  return report.isActive ? [...spans, { report, until: null }] : spans;
}

/** No slot of the report's present schedule is due up to this time. */
export function dueAfter({ scheduledSince }: AutoMail, after: string): string {
  return after > scheduledSince ? after : scheduledSince;
}

/** The calendars that the report has followed since `after`. */
export function calendarIdsOf(history: Recorded<ReportEvent>[], after: string): string[] {
  const spans = spansOf(history).filter(({ until }) => !until || until > after);
  return [...new Set(spans.flatMap(({ report }) => report.definition.calendarId ?? []))];
}

/**
 * Keeps the latest missed hours, and the first two, of which one may have been sent at another minute.
 * They show when the gap began. If the clock was ahead, voiding them takes the scheduler back there.
 */
function withFewMissedHours(slots: OwedSlot[]): OwedSlot[] {
  const hours = slots.filter(
    ({ report, missed }) => missed && report.definition.schedule === 'Hourly',
  );
  const dropped = new Set(hours.slice(2, 2 - MOST_MISSED_HOURS));
  return slots.filter((slot) => !dropped.has(slot));
}

interface Circumstances {
  after: string;
  now: string;
  restoredAt: string | null;
  /** Those of `calendarIdsOf`, by id. */
  calendars: ReadonlyMap<string | null, CalendarVersion[]>;
}

/**
 * The slots that fell due later than `after`, by the schedule and the calendar that the report had at
 * the time. Only the latest is sent, and only if its schedule still holds and no restore came since.
 *
 * `null` while that depends on a restore or an edit that is dated in the future. It may yet be found
 * to have come before the slot, and a slot that has been called missed stays so.
 */
export function owedSlots(
  history: Recorded<ReportEvent>[],
  { after, now, restoredAt, calendars }: Circumstances,
): Owed | null {
  const isAhead = (time: string | null): boolean =>
    time !== null && Date.parse(time) > Date.parse(now) + CLOCK.toleranceMs;
  const byCycle = new Map<string, OwedSlot>();
  /** A cycle that has a later slot too is left to that one. */
  function leaveTo({ cycle }: DueSlot): void {
    for (const name of [cycle.name, ...cycle.aliases]) byCycle.delete(name);
  }
  let next: DueSlot | null = null;
  for (const { report, until } of spansOf(history)) {
    if (until && until <= after) continue;
    const end = until && until < now ? until : now;
    const versions = calendars.get(report.definition.calendarId) ?? [NO_CALENDAR];
    const slots = slotsUnder(report.definition, versions, { from: dueAfter(report, after), now });
    let slot = slots.next().value;
    while (slot && slot.at <= end) {
      if (isAhead(restoredAt) || isAhead(until)) return null;
      const following = slots.next().value;
      const owed: OwedSlot = { slot, report };
      if (restoredAt && slot.at <= restoredAt) owed.missed = 'restore';
      else if (following && following.at <= end) owed.missed = 'downtime';
      else if (until) owed.missed = 'changed';
      leaveTo(slot);
      byCycle.set(slot.cycle.name, owed);
      slot = following;
    }
    if (!until) next = slot ?? null;
  }
  if (next) leaveTo(next);
  const slots = withFewMissedHours([...byCycle.values()]);
  return { slots, unrecorded: byCycle.size - slots.length, next };
}
