import type { ReportKind } from '../../contracts/reports.ts';

/** The resource of each kind of report. */
export const RESOURCES: Record<ReportKind, string> = {
  instant_report: 'instant-reports',
  auto_mail: 'auto-mail',
};
