import { isDeepStrictEqual } from 'node:util';
import type { AutoMailDefinition } from '../../contracts/auto-mail.ts';
import type { DeliveryRequest } from '../../contracts/delivery-events.ts';
import type { Section } from '../../contracts/layout.ts';
import type { ReportEvent } from '../../contracts/report-events.ts';
import {
  type InstantReportVersion,
  queriesOf,
  type ReportDefinition,
  type ReportKind,
} from '../../contracts/reports.ts';
import { isFromData, splitDefinition } from '../../contracts/splits.ts';
import type { Fold } from '../../domain/decider.ts';
import {
  type AutoMail,
  isAutoMail,
  type Report,
  reportDecider,
  reportStream,
} from '../../domain/reports.ts';
import type { Core } from '../core.ts';
import { isShared } from '../splits/keys.ts';

/** Every definition that a report has had, oldest first. Pausing raises the version, so numbers can skip. */
export async function versionsOf(
  { journal, config }: Core,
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
      locale: event.data.definition.locale ?? config.locale,
      changedBy: event.actor.username,
      changedAt: event.at,
      reason,
    };
  });
}

/** The report as a run found it. A run keeps that layout, whatever is edited later. */
export async function definitionAt<Definition extends ReportDefinition>(
  { journal }: Pick<Core, 'journal'>,
  kind: ReportKind,
  { reportId, reportVersion }: Pick<DeliveryRequest, 'reportId' | 'reportVersion'>,
): Promise<Definition> {
  const report = await journal.load<Report | null, ReportEvent>(reportStream(kind, reportId), {
    initial: null,
    evolve: (before, event) => {
      const after = reportDecider.evolve(before, event);
      return after && after.version <= reportVersion ? after : before;
    },
  });
  if (!report) throw new Error(`Report ${reportId} has no version ${reportVersion}`);
  return report.definition as Definition;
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
  if (current.burstColumn === null) return isFromData(asked);
  const isStillShared = ({ title, query }: Section): boolean =>
    current.sections.some(
      (now, at) => isShared(now, at) && (now.query === query || (title && now.title === title)),
    );
  const wasUnshared = asked.sections.some((then, at) => isShared(then, at) && !isStillShared(then));
  return (
    wasUnshared || splitDefinition.keyof().options.some((field) => asked[field] !== current[field])
  );
}

const QUERY_FIELDS = ['dataSourceId', 'parameters', 'timeZone'] as const;

function hiddenColumnsOf({ sections }: ReportDefinition): string[][] {
  return sections.map(({ columns }) =>
    columns.flatMap(({ name, hidden }) => (hidden ? [name] : [])),
  );
}

/** Whether `current` asks for other rows than `asked` did, or hides other columns of them. */
export function queryChanged(asked: AutoMailDefinition, current: AutoMailDefinition): boolean {
  if (!isDeepStrictEqual(queriesOf(asked), queriesOf(current))) return true;
  if (!isDeepStrictEqual(hiddenColumnsOf(asked), hiddenColumnsOf(current))) return true;
  return QUERY_FIELDS.some((field) => !isDeepStrictEqual(asked[field], current[field]));
}

export function loadVersions(
  { journal }: Pick<Core, 'journal'>,
  { reportId, reportVersion }: Pick<DeliveryRequest, 'reportId' | 'reportVersion'>,
): Promise<Versions> {
  return journal.load(reportStream('auto_mail', reportId), atVersion(reportVersion));
}
