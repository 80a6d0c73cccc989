// A report is a list of sections. Each has a query, and a layout that says how its rows are shown.
import { z } from 'zod';
import { counted } from './counted.ts';
import { text } from './fields.ts';
import { DOCUMENT_PREVIEW_ROWS, MAX_LAYOUT_COLUMNS, MAX_SECTIONS } from './limits.ts';

export const sectionMessages = {
  queryRequired: 'SQL query is required',
  none: 'A report needs at least one section',
  tooMany: `A report may have at most ${MAX_SECTIONS} sections`,
  disagree:
    '"sections" was changed, and so was "query" or "chart", to something other than its first section. Send only one of them',
};

/** Warnings about a layout that does not fit its rows. The editor knows each, and offers its remedy. */
export const layoutMessages = {
  cut: `The preview has only the query's first ${counted(DOCUMENT_PREVIEW_ROWS, 'row')}, so a sum here, or a recipient's rows, may be incomplete. A run covers every row.`,
  missingColumn: (name: string): string =>
    `The layout names the column "${name}", which the query does not have.`,
  /** These go on with ", because …". */
  noPivot: 'The rows are not pivoted',
  noSubtotals: 'There are no subtotals',
  noChart: 'There is no chart',
  noLink: (name: string): string => `The column "${name}" has no link`,
};

const columnName = z.string().max(200);

/** Optional text of one line. */
function words(maxLength: number): z.ZodString {
  return z
    .string()
    .max(maxLength)
    .refine((value) => !/[\p{Control}\p{Surrogate}]/u.test(value), {
      params: { cause: 'must be a single line' },
    });
}

export const chartType = z.enum(['bar', 'stacked_bar', 'line', 'area', 'pie']);
export type ChartType = z.infer<typeof chartType>;

/** `x`, `y` and `series` are column names. Rows with the same `x` are summed. */
export const chart = z.object({
  type: chartType,
  x: columnName,
  y: z.array(columnName).min(1).max(8),
  /** Each value of this column becomes a series of its own, of the first `y`. */
  series: columnName.optional(),
});
export type Chart = z.infer<typeof chart>;

export const totalKind = z.enum(['sum', 'avg', 'min', 'max', 'count']);
export type TotalKind = z.infer<typeof totalKind>;

/** Each cell leads to this instant report. `parameters` names the column that fills each of its own. */
const columnLink = z.object({
  reportId: z.string().min(1).max(100),
  parameters: z.record(z.string().max(63), columnName),
});
export type ColumnLink = z.infer<typeof columnLink>;

export const columnLayout = z.object({
  name: columnName,
  label: words(200).optional(),
  /** Excel's, such as `#,##0.00 "€"`. Excel takes at most 255 characters. */
  format: words(255).optional(),
  total: totalKind.optional(),
  hidden: z.boolean().optional(),
  link: columnLink.optional(),
});
export type ColumnLayout = z.infer<typeof columnLayout>;

/** The values of `across` become columns, which hold the sum of `value`. */
export const pivot = z.object({ across: columnName, value: columnName });
export type Pivot = z.infer<typeof pivot>;

export const section = z.object({
  /** May be empty. */
  title: z.string(),
  query: z.string(),
  show: z.enum(['table', 'figures', 'chart']),
  /** Only the columns that need a layout. The query decides which there are, and their order. */
  columns: z.array(columnLayout),
  /** Each run of equal values in this column gets a subtotal. */
  groupBy: columnName.nullable(),
  pivot: pivot.nullable(),
  chart: chart.nullable(),
  /** In a report that is split by recipient, everyone gets all of this section's rows. */
  shared: z.boolean(),
});
export type Section = z.infer<typeof section>;

/** The length of a query has a limit of its own, which is a setting. */
export const queryInput = text(sectionMessages.queryRequired, Number.MAX_SAFE_INTEGER);

const columnInput = columnLayout
  .extend({
    label: columnLayout.shape.label.nullable(),
    format: columnLayout.shape.format.nullable(),
    total: totalKind.nullish(),
    link: columnLink.extend({ parameters: columnLink.shape.parameters.default({}) }).nullish(),
  })
  .transform(({ name, label, format, total, hidden, link }): ColumnLayout => ({
    name,
    ...(label?.trim() && { label: label.trim() }),
    ...(format?.trim() && { format }),
    ...(total && { total }),
    ...(hidden && { hidden }),
    ...(link && { link }),
  }));

const sectionInput = z.object({
  title: words(200).trim().default(''),
  query: queryInput,
  show: section.shape.show.default('table'),
  columns: z
    .array(columnInput)
    .max(MAX_LAYOUT_COLUMNS)
    .refine((columns) => new Set(columns.map(({ name }) => name)).size === columns.length, {
      params: { cause: 'names a column twice' },
    })
    .default([]),
  groupBy: columnName.nullish().transform((name) => name || null),
  pivot: pivot
    .refine(({ across, value }) => across !== value, {
      params: { cause: 'needs two different columns' },
    })
    .nullable()
    .default(null),
  chart: chart.nullable().default(null),
  shared: z.boolean().default(false),
});

export const sectionsInput = z
  .array(sectionInput)
  .min(1, sectionMessages.none)
  .max(MAX_SECTIONS, sectionMessages.tooMany);

/** The one section of a report that is only a query. */
export function plainSection(query: string, drawn: Chart | null = null): Section {
  const layout = { columns: [], groupBy: null, pivot: null, chart: drawn };
  return { title: '', query, show: 'table', ...layout, shared: false };
}

/** Whether the section shows its rows as the query gives them. A chart beside them is no layout. */
export function hasNoLayout({ show, columns, groupBy, pivot: across }: Section): boolean {
  return show === 'table' && columns.length === 0 && groupBy === null && across === null;
}

/** What a section is called where it must have a name, as on a sheet's tab or in a message. */
export function sectionName(
  { name, sections }: { name: string; sections: Section[] },
  index: number,
): string {
  return sections[index]?.title || (sections.length === 1 ? name : `Section ${index + 1}`);
}

export const csvOptions = z.object({
  separator: z.enum([',', ';', '\t', '|']),
  decimalMark: z.enum(['.', ',']),
  bom: z.boolean(),
  /** Puts `'` before text that a spreadsheet would run as a formula. */
  formulaGuard: z.boolean(),
});
export type CsvOptions = z.infer<typeof csvOptions>;

export const DEFAULT_CSV: CsvOptions = {
  separator: ',',
  decimalMark: '.',
  bom: true,
  formulaGuard: true,
};

export const csvInput = csvOptions
  .partial()
  .nullish()
  .transform((options): CsvOptions => ({ ...DEFAULT_CSV, ...options }));

function isLocale(tag: string): boolean {
  try {
    return Intl.NumberFormat.supportedLocalesOf(tag).length > 0;
  } catch {
    return false;
  }
}

export const locale = z
  .string()
  .max(35)
  .refine(isLocale, { params: { cause: 'must be a language tag, such as en-US or de-DE' } });

/** What a run's result can be had as. */
export const documentFormat = z.enum(['csv', 'xlsx', 'pdf']);
export type DocumentFormat = z.infer<typeof documentFormat>;
