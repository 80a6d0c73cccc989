import pLimit from 'p-limit';
import { Unavailable } from '../../contracts/errors.ts';
import type { ReportEvent } from '../../contracts/report-events.ts';
import { deliveryDecider, deliveryStream } from '../../core/deliveries/decider.ts';
import { requestFor, slotDeliveryId } from '../../core/deliveries/requests.ts';
import { loadInstallation } from '../../core/installation.ts';
import { causedBy, now } from '../../core/journal/cause.ts';
import { reportStream } from '../../core/reports.ts';
import type { Api } from '../api.ts';
import { type Entry, keepAgenda } from './agenda.ts';
import { owedSlots } from './owed-slots.ts';

const TICK_MS = 1000;
const REPORTS_AT_ONCE = 16;
const AFTER_FAULT_MS = 60_000;

/** Requests the report's owed slots in order, and gives the time of its next. */
async function requestOwed(
  { journal }: Api,
  reportId: string,
  entry: Entry,
  restoredAt: string | null,
): Promise<number> {
  const history = await journal.read<ReportEvent>(reportStream('auto_mail', reportId));
  const { slots, next } = owedSlots(history, { after: entry.after, now: now(), restoredAt });
  for (const { slot, report, missed } of slots) {
    const deliveryId = slotDeliveryId(reportId, slot);
    const request = requestFor(report, { deliveryId, trigger: 'schedule' }, slot);
    const command = { type: 'Request', request, missed } as const;
    await journal.execute(deliveryStream(deliveryId), deliveryDecider, command, causedBy());
    entry.after = slot.at;
  }
  return next ? Date.parse(next.at) : Infinity;
}

async function lookAt(
  api: Api,
  reportId: string,
  entry: Entry,
  restoredAt: string | null,
): Promise<void> {
  // An edit that comes meanwhile sets it back, and must not be overwritten.
  entry.lookAt = Infinity;
  const next = await requestOwed(api, reportId, entry, restoredAt).catch((err: unknown) => {
    if (err instanceof Unavailable) return 0;
    api.logger.error({ err, reportId }, 'Scheduling a report failed');
    return Date.now() + AFTER_FAULT_MS;
  });
  entry.lookAt = Math.min(entry.lookAt, next);
}

/** Any number may run at once: a slot's stream can be started only once. */
export function startScheduler(api: Api): void {
  const agenda = keepAgenda(api);
  const limit = pLimit(REPORTS_AT_ONCE);
  api.tasks.repeat('Scheduling', TICK_MS, async () => {
    const time = Date.now();
    const due: [string, Entry][] = [];
    agenda.forEach((entry, id) => entry.lookAt <= time && due.push([id, entry]));
    if (due.length === 0) return;
    // In an outage this throws, and so it is logged once and not for every report.
    const restoredAt = (await loadInstallation(api))?.restoredAt ?? null;
    await limit.map(due, async ([id, entry]) => {
      if (!api.tasks.stopping.aborted) await lookAt(api, id, entry, restoredAt);
    });
  });
}
