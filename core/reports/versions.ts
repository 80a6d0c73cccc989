import { isDeepStrictEqual } from 'node:util';
import type { AutoMailDefinition } from '../../contracts/auto-mail.ts';
import type { DeliveryRequest } from '../../contracts/deliveries.ts';
import type { ReportEvent } from '../../contracts/report-events.ts';
import type { InstantReportVersion } from '../../contracts/reports.ts';
import type { Fold } from '../../domain/decider.ts';
import {
  type AutoMail,
  isAutoMail,
  type Report,
  reportDecider,
  reportStream,
} from '../../domain/reports.ts';
import type { Core } from '../core.ts';

/** Every definition that a report has had, oldest first. Pausing raises the version, so numbers can skip. */
export async function versionsOf(
  { journal }: Core,
  { kind, id }: Report,
): Promise<InstantReportVersion[]> {
  const events = await journal.read<ReportEvent>(reportStream(kind, id));
  return events.flatMap((event) => {
    if (event.type !== 'ReportCreated' && event.type !== 'ReportUpdated') return [];
    const { version, reason = null } = event.type === 'ReportUpdated' ? event.data : { version: 1 };
    return {
      id: event.id,
      version,
      ...event.data.definition,
      changedBy: event.actor.username,
      changedAt: event.at,
      reason,
    };
  });
}

export interface Versions {
  current: AutoMail | null;
  asked: AutoMail | null;
}

/** Folds an auto-mail report to how it is now, and to how it was at a delivery's version. */
export function atVersion(version: number): Fold<Versions, ReportEvent> {
  return {
    initial: { current: null, asked: null },
    evolve(before, event) {
      const report = reportDecider.evolve(before.current, event);
      const current = report && isAutoMail(report) ? report : null;
      return { current, asked: current?.version === version ? current : before.asked };
    },
  };
}

/** Whether a mail made under `asked` could hold rows that are not its reader's under `current`. */
export function splitChanged(asked: AutoMailDefinition, current: AutoMailDefinition): boolean {
  return current.burstColumn !== null && current.burstColumn !== asked.burstColumn;
}

const QUERY_FIELDS = ['query', 'dataSourceId', 'parameters', 'timeZone'] as const;

/** Whether `current` asks for other rows than `asked` did. */
export function queryChanged(asked: AutoMailDefinition, current: AutoMailDefinition): boolean {
  return QUERY_FIELDS.some((field) => !isDeepStrictEqual(asked[field], current[field]));
}

export function loadVersions(
  { journal }: Pick<Core, 'journal'>,
  { reportId, reportVersion }: Pick<DeliveryRequest, 'reportId' | 'reportVersion'>,
): Promise<Versions> {
  return journal.load(reportStream('auto_mail', reportId), atVersion(reportVersion));
}
