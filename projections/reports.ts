import { recipientsOf } from '../contracts/auto-mail.ts';
import { reportEvents } from '../contracts/report-events.ts';
import { isAutoMail, type Report, reportDecider } from '../core/reports.ts';
import { folded, isOneOf, type Projection } from './engine/projection.ts';

/** Both kinds of report. The fields beside `Report`'s are there to be filtered and sorted by. */
export interface ReportRecord extends Report {
  dataSourceId: string;
  /** In lower case. */
  recipients: string[];
  nameKey: string;
  search: string;
}

function recordOf(report: Report): ReportRecord {
  const { name, query, dataSourceId } = report.definition;
  const mail = isAutoMail(report) ? report.definition : null;
  const recipients = mail ? recipientsOf(mail).map((address) => address.toLowerCase()) : [];
  const search = folded(name, query, mail?.mailSubject, ...recipients);
  return { ...report, dataSourceId, recipients, nameKey: folded(name), search };
}

export const reports: Projection<ReportRecord> = {
  name: 'reports',
  version: 1,
  indexes: [
    ['kind', 'deleted', 'createdAt'],
    ['kind', 'deleted', 'nameKey'],
    ['kind', 'deleted', 'isActive'],
  ],
  changes(event) {
    if (!isOneOf(reportEvents, event)) return [];
    const apply = (record: ReportRecord | undefined): ReportRecord | undefined => {
      const report = reportDecider.evolve(record ?? null, event);
      return report ? recordOf(report) : undefined;
    };
    return [{ id: event.data.reportId, apply }];
  },
};
