import type { ReportEvent } from '../../contracts/report-events.ts';
import type { InstantReportVersion } from '../../contracts/reports.ts';
import type { Core } from '../../core/core.ts';
import { type Report, reportStream } from '../../core/reports.ts';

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
