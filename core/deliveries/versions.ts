import { isDeepStrictEqual } from 'node:util';
import type { AutoMailDefinition } from '../../contracts/auto-mail.ts';
import type { DeliveryRequest } from '../../contracts/deliveries.ts';
import type { ReportEvent } from '../../contracts/report-events.ts';
import type { Core } from '../core.ts';
import type { Fold } from '../journal/journal.ts';
import { type AutoMail, isAutoMail, reportDecider, reportStream } from '../reports.ts';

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
