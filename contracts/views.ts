// A section as it is shown. The server does all summing and formatting, so that the screen, the mail
// and the PDF cannot disagree.
import { z } from 'zod';
import { chart, chartType, section } from './layout.ts';
import { resultColumn, valueType } from './rows.ts';

const cells = z.array(z.string().nullable());

export const lineView = z.object({
  kind: z.enum(['row', 'subtotal', 'total']),
  /** Formatted. `null` is NULL, or an empty place in a pivot or in a line of totals. */
  cells,
  /** The same cells as the database gave them. A text column has `null` here, unless a link passes it. */
  values: cells,
  /** The places of the cells that their format colours red. */
  red: z.array(z.number().int()),
});
export type LineView = z.infer<typeof lineView>;

/** `parameters` has the place of the column whose value fills each of the other report's. */
const linkView = z.object({
  reportId: z.string(),
  parameters: z.record(z.string(), z.number().int()),
});
export type LinkView = z.infer<typeof linkView>;

export const columnView = z.object({
  /** The query's column that it shows. Each of a pivot's columns has its `value`'s name. */
  name: z.string(),
  /**
   * Names it in a sort or a filter. It is `name`, but `id#2` for the second of two `id`s, and
   * `amount:Jan 2026` in a pivot.
   */
  key: z.string(),
  label: z.string(),
  type: valueType,
  /** Set if it shows 0.5 as 50%. */
  isPercent: z.literal(true).optional(),
  /** Only for a reader who may run that report. */
  link: linkView.optional(),
});
export type ColumnView = z.infer<typeof columnView>;

export const tableView = z.object({
  columns: z.array(columnView),
  /** The rows that were asked for, each group's last one followed by its subtotal. */
  lines: z.array(lineView),
  /** Over every row that matches, and not only over `lines`. */
  total: lineView.nullable(),
  /** All the table's rows that match. A pivot has fewer than its query gave. */
  rowCount: z.number().int(),
  /** Names the totals that are not sums, or says why there is no total or no subtotals. */
  note: z.string().nullable(),
});
export type TableView = z.infer<typeof tableView>;

/** How many of a table's rows these lines are, without its headings and totals. */
export function rowsIn({ lines }: { lines: readonly Pick<LineView, 'kind'>[] }): number {
  return lines.filter(({ kind }) => kind === 'row').length;
}

export const figureView = z.object({
  name: z.string(),
  label: z.string(),
  text: z.string().nullable(),
  value: z.string().nullable(),
  isRed: z.boolean(),
});
export type FigureView = z.infer<typeof figureView>;

export const chartView = z.object({
  /** The definition that was drawn: the section's, or the default. */
  chart,
  /** A pie that would need a negative slice is drawn as bars. */
  type: chartType,
  xLabel: z.string(),
  labels: z.array(z.string()),
  /** `values` are floats, which only place the marks. What a reader sees is `texts`. */
  series: z.array(
    z.object({ name: z.string(), values: z.array(z.number().nullable()), texts: cells }),
  ),
  /** The axis shows 0.25 as 25%. */
  isPercent: z.boolean(),
  locale: z.string(),
  /** Says what the chart leaves out. */
  note: z.string().nullable(),
});
export type ChartView = z.infer<typeof chartView>;

export const sectionView = z.object({
  /** May be empty. */
  title: z.string(),
  show: section.shape.show,
  /** The report's, whose marks the numbers are shown with. */
  locale: z.string(),
  /** The query's columns that are not hidden, and its number of rows. */
  columns: z.array(resultColumn),
  rowCount: z.number().int(),
  /** The names of those that hold amounts or counts, and not years or ids. */
  measures: z.array(z.string()),
  /** The section has no layout, and shows its rows as the query gives them. */
  isPlain: z.boolean(),
  /** A chart that cannot be drawn gives way to a table, and a warning says why. */
  table: tableView.nullable(),
  figures: z.array(figureView).nullable(),
  chart: chartView.nullable(),
  /** What a chart of these rows would be by default. `null` if they have nothing to draw. */
  defaultChart: chart.nullable(),
  /** Where the layout does not fit the rows. */
  warnings: z.array(z.string()),
});
export type SectionView = z.infer<typeof sectionView>;

/** The answer about a run's section. */
export const storedSection = z.object({ title: z.string(), rowCount: z.number().int() });
