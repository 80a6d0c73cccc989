import type { MissCause } from '../contracts/deliveries.ts';
import type { Recorded } from '../contracts/envelope.ts';
import { CLOCK } from '../contracts/limits.ts';
import type { ReportEvent } from '../contracts/report-events.ts';
import { type Period, type Slot, slotsAfter } from '../contracts/schedule.ts';
import { type AutoMail, isAutoMail, type Report, reportDecider } from '../domain/reports.ts';

export interface OwedSlot {
  slot: Slot;
  /** The report as it was when that schedule was last in force. */
  report: AutoMail;
  missed?: MissCause;
}

export interface Owed {
  /** Oldest first. */
  slots: OwedSlot[];
  next: Slot | null;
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

function periodKey({ startDate, endDate }: Period): string {
  return `${startDate}/${endDate}`;
}

/** The slots of the report's present schedule that are later than `after`. */
export function slotsOf(
  { definition, scheduledSince }: AutoMail,
  after: string,
): Generator<Slot, never> {
  return slotsAfter(definition, after > scheduledSince ? after : scheduledSince);
}

/**
 * The slots that fell due later than `after`, by the schedule that the report had at the time. Only
 * the latest is sent, and only if its schedule still holds and no restore came since.
 *
 * `null` while that depends on a restore or an edit that is dated in the future. It may yet be found
 * to have come before the slot, and a slot that has been called missed stays so.
 */
export function owedSlots(
  history: Recorded<ReportEvent>[],
  { after, now, restoredAt }: { after: string; now: string; restoredAt: string | null },
): Owed | null {
  const isAhead = (time: string | null): boolean =>
    time !== null && Date.parse(time) > Date.parse(now) + CLOCK.toleranceMs;
  // A period that a later schedule covers again is left to that one.
  const byPeriod = new Map<string, OwedSlot>();
  let next: Slot | null = null;
  for (const { report, until } of spansOf(history)) {
    if (until && until <= after) continue;
    const end = until && until < now ? until : now;
    const slots = slotsOf(report, after);
    let slot = slots.next().value;
    while (slot.at <= end) {
      if (isAhead(restoredAt) || isAhead(until)) return null;
      const following = slots.next().value;
      const owed: OwedSlot = { slot, report };
      if (restoredAt && slot.at <= restoredAt) owed.missed = 'restore';
      else if (following.at <= end) owed.missed = 'downtime';
      else if (until) owed.missed = 'changed';
      byPeriod.delete(periodKey(slot));
      byPeriod.set(periodKey(slot), owed);
      slot = following;
    }
    if (!until) next = slot;
  }
  if (next) byPeriod.delete(periodKey(next));
  return { slots: [...byPeriod.values()], next };
}
