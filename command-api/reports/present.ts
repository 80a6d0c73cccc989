import type { AutoMailReport } from '../../contracts/auto-mail.ts';
import type { InstantReport } from '../../contracts/reports.ts';
import { slotsAfter } from '../../contracts/schedule.ts';
import type { Caller } from '../../core/accounts/sessions.ts';
import { now } from '../../core/journal/cause.ts';
import { isAutoMail, type Report } from '../../core/reports.ts';
import { abilitiesOn, resourceOf } from '../../core/resources.ts';
import { type LastRun, reports } from '../../projections/reports.ts';
import type { Asking } from '../http/route.ts';

export type AnyReport = InstantReport | AutoMailReport;

export function presentReport(caller: Caller, report: Report & Partial<LastRun>): AnyReport {
  const {
    id,
    definition,
    isActive,
    version,
    createdBy,
    createdAt,
    updatedAt,
    lastRun = null,
    lastStatus = null,
  } = report;
  const can = abilitiesOn(caller, resourceOf(report));
  const common = { id, ...definition, isActive, version, createdBy, createdAt, updatedAt, can };
  if (!isAutoMail(report)) return common;
  const nextRun =
    isActive && !report.deleted ? slotsAfter(report.definition, now()).next().value.at : null;
  return { ...common, ...report.definition, lastRun, lastStatus, nextRun };
}

/** A report from the log, with its last run, which only the read model knows. */
export async function presentLoaded(
  { api: { models }, caller }: Asking,
  report: Report | null,
): Promise<AnyReport> {
  if (!report) throw new Error('A command on a report left no report');
  const [record] =
    isAutoMail(report) && (await models.built()) ? await models.get(reports, [report.id]) : [];
  return presentReport(caller, {
    ...report,
    lastRun: record?.lastRun,
    lastStatus: record?.lastStatus,
  });
}
