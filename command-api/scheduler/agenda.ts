import { setImmediate as breathe } from 'node:timers/promises';
import type { StoredEvent } from '../../adapters/event-log/port.ts';
import { CLOCK } from '../../contracts/limits.ts';
import type { Clock } from '../../core/clock/clock.ts';
import { resumeAfter } from '../../core/deliveries/slot-deliveries.ts';
import { unwrap } from '../../core/journal/envelope.ts';
import { type AutoMail, isAutoMail, reportStream } from '../../core/reports.ts';
import { matching, NOT_DELETED } from '../../projections/engine/conditions.ts';
import { lastSlots } from '../../projections/last-slots.ts';
import { reports } from '../../projections/reports.ts';
import type { Api } from '../api.ts';
import { slotsOf } from './owed-slots.ts';

export interface Entry {
  /** The latest slot known to have a delivery, or `''`. */
  after: string;
  /** When to read the report's stream next, in milliseconds. */
  lookAt: number;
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
  // A zone that this machine does not know gives no slot. Looking at the report logs why.
  try {
    return Date.parse(slotsOf(report, after).next().value.at);
  } catch {
    return AT_ONCE;
  }
}

async function fill({ models }: Api, agenda: Agenda): Promise<void> {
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

function note(agenda: Agenda, stored: StoredEvent): void {
  const { stream, type } = stored;
  if (stream.startsWith(STREAM_PREFIX)) wake(agenda, stream.slice(STREAM_PREFIX.length));
  const event = type === 'DeliveryVoided' ? unwrap(stored) : null;
  if (event?.type !== 'DeliveryVoided') return;
  const entry = wake(agenda, event.data.reportId);
  const [to, earlier = to] = [resumeAfter(event), entry.rewind?.to];
  // A server whose own clock is still ahead would use the slot up again, and again.
  const wrongTime = Date.parse(event.data.requestedAt) - CLOCK.toleranceMs;
  const before = Date.parse(event.at) < wrongTime ? wrongTime : Infinity;
  entry.rewind = { to: to < earlier ? to : earlier, before };
}

/** Call it between looks, so that none under way moves `after` on again. */
export function rewindIfDue(entry: Entry, clock: Clock): void {
  const { rewind } = entry;
  if (!rewind || clock.now() >= rewind.before) return;
  if (rewind.to < entry.after) entry.after = rewind.to;
  entry.rewind = undefined;
}

/** Starts from the read models and then follows the log, so it needs no running projections. */
export function keepAgenda(api: Api, onFilled: () => void): Agenda {
  const agenda: Agenda = new Map();
  let position: string | undefined;
  api.tasks.repeat('Following the schedules', 1000, async () => {
    if (position === undefined) {
      const head = (await api.models.built()) && (await api.reads.head());
      if (!head) return;
      await fill(api, agenda);
      position = head.checkpoint;
      onFilled();
    }
    for await (const batch of api.log.subscribe(position, api.tasks.stopping)) {
      for (const event of batch) note(agenda, event);
      position = batch.at(-1)?.position ?? position;
    }
  });
  return agenda;
}
