import type { ReportKind } from '../../contracts/reports.ts';

/** Where each kind of report is, below /api. */
export const RESOURCES: Record<ReportKind, string> = {
  instant_report: 'reports/instant',
  auto_mail: 'reports/auto-mail',
};
