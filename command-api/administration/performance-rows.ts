import type { PerformanceReport } from '../../contracts/administration.ts';
import type { Cell, ResultColumn, RowStream } from '../../contracts/rows.ts';
import { rowStreamFrom } from '../../sheets/row-file/from-cells.ts';

const COLUMNS: ResultColumn[] = [
  { name: 'Section', type: 'text' },
  { name: 'Name', type: 'text' },
  { name: 'Runs', type: 'integer' },
  { name: 'Failed', type: 'integer' },
  { name: 'Failed (%)', type: 'decimal', scale: 1 },
  { name: 'Average (ms)', type: 'integer' },
  { name: 'Slowest (ms)', type: 'integer' },
];

const SECTIONS = { instant_report: 'Instant report', auto_mail: 'Auto mail report' };

function counts(runs: number, failed: number): Cell[] {
  return [String(runs), String(failed), runs > 0 ? ((100 * failed) / runs).toFixed(1) : null];
}

/** The performance report as one table, to download. */
export function performanceRows(report: PerformanceReport): RowStream {
  const { slowestReports, executions, deliveries, batches, since, generatedAt } = report;
  const totals = { Executions: executions, Deliveries: deliveries, Uploads: batches };
  return rowStreamFrom(COLUMNS, [
    ['Period', `${since} to ${generatedAt}`, null, null, null, null, null],
    ...Object.entries(totals).map(([name, { total, failed }]) => [
      'Failure rate',
      name,
      ...counts(total, failed),
      null,
      null,
    ]),
    ['Projection lag', 'Now', null, null, null, null, String(report.projectionLagMs)],
    ...slowestReports.map(({ kind, name, runs, failed, averageMs, maxMs }) => [
      SECTIONS[kind],
      name,
      ...counts(runs, failed),
      String(averageMs),
      String(maxMs),
    ]),
  ]);
}
