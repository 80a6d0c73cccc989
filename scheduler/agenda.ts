import { setImmediate as breathe } from 'node:timers/promises';
import type { StoredEvent } from '../adapters/event-log/port.ts';
import { CLOCK } from '../contracts/limits.ts';
import { slotsAfter } from '../contracts/slots.ts';
import type { Clock } from '../core/clock/clock.ts';
import { resumeAfter } from '../core/deliveries/slots.ts';
import { unwrap } from '../core/journal/envelope.ts';
import { type AutoMail, isAutoMail, reportStream } from '../domain/reports.ts';
import { lastSlots } from '../projections/deliveries/last-slots.ts';
import { matching, NOT_DELETED } from '../projections/engine/conditions.ts';
import type { CoreWithModels } from '../projections/engine/read-models.ts';
import { reports } from '../projections/reports.ts';
import { dueAfter } from './owed-slots.ts';

export interface Entry {
  /** The latest slot known to have a delivery, or `''`. */
  after: string;
  /** When to read the report's stream next, in milliseconds. */
  lookAt: number;
  /** An edit of one of these calendars may move the report's slots. */
  calendarIds?: string[];
  /** A delivery is void, so `after` is to go back, if the clock reads less than `before`. */
  rewind?: { to: string; before: number };
}

/** By report id. It says only when to look: what is due is decided from the report's stream. */
export type Agenda = Map<string, Entry>;

const PAGE = 200;
export const AT_ONCE = 0;
const STREAM_PREFIX = reportStream('auto_mail', '');

function firstLook(report: AutoMail, after: string): number {
  const rescheduled = report.scheduledSince !== report.createdAt && report.scheduledSince > after;
  // Only the stream tells whether a slot fell due under an earlier schedule, or before the pause.
  if (rescheduled || !report.isActive) return AT_ONCE;
  if (report.definition.calendarId !== null) return AT_ONCE;
  // A zone that this machine does not know gives no slot. Looking at the report logs why.
  try {
    const first = slotsAfter(report.definition, dueAfter(report, after)).next().value;
    return first ? Date.parse(first.at) : AT_ONCE;
  } catch {
    return AT_ONCE;
  }
}

async function fill({ models }: CoreWithModels, agenda: Agenda): Promise<void> {
  const where = [NOT_DELETED, ...matching({ kind: 'auto_mail' })];
  for (let last = ''; ;) {
    const page = await models.find(reports, {
      where: [...where, { op: 'gt', field: 'id', value: last }],
      limit: PAGE,
    });
    const slots = await models.get(
      lastSlots,
      page.map(({ id }) => id),
    );
    const afterOf = new Map(slots.map(({ id, at }) => [id, at]));
    for (const report of page) {
      const after = afterOf.get(report.id) ?? '';
      if (isAutoMail(report)) agenda.set(report.id, { after, lookAt: firstLook(report, after) });
      last = report.id;
    }
    if (page.length < PAGE) return;
    await breathe();
  }
}

function wake(agenda: Agenda, reportId: string): Entry {
  const entry = agenda.get(reportId) ?? { after: '', lookAt: AT_ONCE };
  entry.lookAt = AT_ONCE;
  agenda.set(reportId, entry);
  return entry;
}

function wakeFollowers(agenda: Agenda, calendarId: string): void {
  for (const entry of agenda.values()) {
    if (entry.calendarIds?.includes(calendarId)) entry.lookAt = AT_ONCE;
  }
}

function note(agenda: Agenda, stored: StoredEvent): void {
  const { stream, type } = stored;
  if (stream.startsWith(STREAM_PREFIX)) wake(agenda, stream.slice(STREAM_PREFIX.length));
  const event = type === 'DeliveryVoided' || type === 'CalendarUpdated' ? unwrap(stored) : null;
  if (event?.type === 'CalendarUpdated') wakeFollowers(agenda, event.data.calendarId);
  if (event?.type !== 'DeliveryVoided') return;
  const entry = wake(agenda, event.data.reportId);
  const [to, earlier = to] = [resumeAfter(event), entry.rewind?.to];
  // A server whose own clock is still ahead would use the slot up again, and again.
  const wrongTime = Date.parse(event.data.requestedAt) - CLOCK.toleranceMs;
  const before = Date.parse(event.at) < wrongTime ? wrongTime : Infinity;
  entry.rewind = { to: to < earlier ? to : earlier, before };
}

/** Call it while the report is not being scheduled, which would move `after` forward again. */
export function rewindIfDue(entry: Entry, clock: Clock): void {
  const { rewind } = entry;
  if (!rewind || clock.now() >= rewind.before) return;
  if (rewind.to < entry.after) entry.after = rewind.to;
  entry.rewind = undefined;
}

/** Starts from the read models and then follows the log, so it needs no running projections. */
export function keepAgenda(core: CoreWithModels, onFilled: () => void): Agenda {
  const agenda: Agenda = new Map();
  let position: string | undefined;
  core.tasks.repeat('Following the schedules', 1000, async () => {
    if (position === undefined) {
      const head = (await core.models.built()) && (await core.reads.head());
      if (!head) return;
      await fill(core, agenda);
      position = head.checkpoint;
      onFilled();
    }
    for await (const batch of core.log.subscribe(position, core.tasks.stopping)) {
      for (const event of batch) note(agenda, event);
      position = batch.at(-1)?.position ?? position;
    }
  });
  return agenda;
}
