// Which chart a result offers, and which one it opens with.
import type { Execution } from '../../../contracts/executions.ts';
import type { Chart } from '../../../contracts/layout.ts';
import type { InstantReport } from '../../../contracts/reports.ts';
import { isNumeric, type ResultColumn } from '../../../contracts/rows.ts';
import type { SectionView } from '../../../contracts/views.ts';

/** An execution or a delivery. */
export type Run = Pick<Execution, 'reportId' | 'reportVersion' | 'sections' | 'warnings'>;
/** With the period that its links pass on, and its files. */
export type FinishedRun = Run &
  Pick<Execution, 'startDate' | 'endDate' | 'downloadUrl' | 'excelUrl' | 'pdfUrl'>;
export type Chartable = Pick<SectionView, 'columns' | 'defaultChart'>;

export function fits({ x, y, series = x }: Chart, columns: ResultColumn[]): boolean {
  const names = columns.map(({ name }) => name);
  const numbers = columns.filter(isNumeric).map(({ name }) => name);
  return names.includes(x) && names.includes(series) && y.every((name) => numbers.includes(name));
}

/** The wanted chart if the result has its columns, else the server's default. Null without a number. */
export function chartFor({ columns, defaultChart }: Chartable, wanted: Chart | null): Chart | null {
  if (wanted && fits(wanted, columns)) return wanted;
  if (defaultChart) return { ...defaultChart, type: wanted?.type ?? defaultChart.type };
  // The server takes every number here for a year or an id. The reader may know better.
  const [x, y] = [columns[0], columns.findLast(isNumeric)];
  return x && y ? { type: wanted?.type ?? 'bar', x: x.name, y: [y.name] } : null;
}

export function isSameChart(a: Chart | null, b: Chart | null): boolean {
  const keyOf = (chart: Chart | null): string =>
    JSON.stringify(chart && [chart.type, chart.x, chart.y, chart.series]);
  return keyOf(a) === keyOf(b);
}

/** Where the report has a run's section today, or -1 if edits since leave that in doubt. */
export function placeInReport(
  { version, sections }: Pick<InstantReport, 'version' | 'sections'>,
  run: Pick<Run, 'reportVersion' | 'sections'>,
  index: number,
): number {
  if (version === run.reportVersion) return index;
  if (sections.length === 1 && run.sections.length === 1) return 0;
  const isNamesake = ({ title }: { title: string }): boolean =>
    title === run.sections[index]?.title;
  const isUnique = [sections, run.sections].every((all) => all.filter(isNamesake).length === 1);
  return isUnique ? sections.findIndex(isNamesake) : -1;
}
