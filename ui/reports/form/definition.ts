import { DEFAULT_DATA_SOURCE, type ReportDefinition } from '../../../contracts/reports.ts';

export function blankDefinition(timeZone: string): ReportDefinition {
  return {
    name: '',
    query: '',
    dataSourceId: DEFAULT_DATA_SOURCE,
    timeZone,
    locked: false,
    parameters: [],
    chart: null,
  };
}

/** What a duplicate starts from. */
export function copyOf<Report extends ReportDefinition>(report: Report): Report {
  return { ...report, name: `${report.name} (copy)` };
}
