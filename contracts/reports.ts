import { z } from 'zod';
import { can } from './access.ts';
import { maxRangeDaysInput } from './date-range.ts';
import { instant, line, reason, version } from './fields.ts';
import {
  chart,
  csvInput,
  csvOptions,
  locale,
  queryInput,
  section,
  sectionMessages,
  sectionsInput,
} from './layout.ts';
import { hasDatePlaceholder } from './parameter-uses.ts';
import { choicesQueriesOf, type Parameter, parameter, parametersInput } from './parameters.ts';
import { resultColumn } from './rows.ts';
import { unknownVariableMessage } from './templates.ts';
import { timeZone } from './time-zones.ts';

export const reportMessages = {
  nameRequired: 'Report name is required',
  queryRequired: sectionMessages.queryRequired,
  inactive: 'This report is inactive. Activate it to run it.',
  unknownDataSource: 'There is no such data source',
  notAnAuthor: 'Only an administrator or an author can create a report.',
  notTheirFolder: 'You may not create reports there. Choose a folder in which you are an author.',
  notTheirSource: 'You may not write reports on this data source.',
};

export const reportKind = z.enum(['instant_report', 'auto_mail']);
export type ReportKind = z.infer<typeof reportKind>;

export const DEFAULT_DATA_SOURCE = 'default';

/** What both kinds of report have. It is all that an instant report has. */
export const reportDefinition = z.object({
  name: z.string(),
  description: z.string(),
  /** `query` and `chart` repeat the first section's. */
  query: z.string(),
  dataSourceId: z.string(),
  timeZone: z.string(),
  locked: z.boolean(),
  parameters: z.array(parameter),
  /** How many days a run's dates may be apart. */
  maxRangeDays: z.number().int(),
  chart: chart.nullable(),
  sections: z.array(section),
  /** `null` follows the setting `LOCALE`, which answers give in its place. */
  locale: z.string().nullable(),
  csv: csvOptions,
  /** A template, without the extension. */
  fileName: z.string().nullable(),
});
export type ReportDefinition = z.infer<typeof reportDefinition>;

export function queriesOf({ sections }: Pick<ReportDefinition, 'sections'>): string[] {
  return sections.map(({ query }) => query);
}

/** The queries of its sections, and those that give its parameters' choices. */
export function allQueriesOf(report: Pick<ReportDefinition, 'sections' | 'parameters'>): string[] {
  return [...queriesOf(report), ...choicesQueriesOf(report.parameters)];
}

/** Whether it is an auto-mail report in which each recipient gets only their own rows. */
export function isSplit(report: object): boolean {
  return 'burstColumn' in report && report.burstColumn !== null;
}

/** Whether a run of it needs dates. */
export function usesDates(report: Pick<ReportDefinition, 'sections' | 'parameters'>): boolean {
  return allQueriesOf(report).some(hasDatePlaceholder);
}

export const instantReportFields = z.object({
  name: line(reportMessages.nameRequired),
  description: z
    .string()
    .max(2000)
    .refine((value) => !/[\0\p{Surrogate}]/u.test(value), {
      params: { cause: 'holds a character that is not text' },
    })
    .nullish()
    .transform((value) => value?.trim() ?? ''),
  /** The first section's, as `chart` is. Given beside `sections`, they override it. */
  query: queryInput,
  chart: chart.nullable().optional(),
  sections: sectionsInput.optional(),
  dataSourceId: z.string().max(100).default(DEFAULT_DATA_SOURCE),
  /** The server's `TIME_ZONE` when left out. */
  timeZone: timeZone.optional(),
  locale: locale.nullable().default(null),
  locked: z.boolean().default(false),
  parameters: parametersInput.default([]),
  maxRangeDays: maxRangeDaysInput,
  csv: csvInput,
  fileName: z.preprocess(
    (typed) => (typeof typed === 'string' && typed.trim() === '' ? null : typed),
    line('', 200).nullable().default(null),
  ),
  isActive: z.boolean().default(true),
});

export const editedQueries = instantReportFields
  .pick({ query: true, chart: true, sections: true })
  .partial();

/** Lets a request that has `sections` leave out `query`. */
export function withFirstQuery(input: unknown): unknown {
  const { query, sections } = (input ?? {}) as { query?: unknown; sections?: unknown };
  if (query !== undefined || !Array.isArray(sections)) return input;
  return { ...(input as object), query: sections[0]?.query };
}

/** Refuses the variables that no run could fill, in these fields. */
export function checkTemplates<Field extends string>(
  report: Record<Field, string | null> & { parameters: Parameter[] },
  fields: Field[],
  context: z.RefinementCtx,
): void {
  for (const field of fields) {
    const message = unknownVariableMessage(report[field] ?? '', report.parameters);
    if (message) context.addIssue({ code: 'custom', path: [field], message });
  }
}

/** A whole report. An edit is laid over the stored report, and the result is checked with this. */
export const instantReportInput = z.preprocess(
  withFirstQuery,
  instantReportFields.superRefine((report, context) =>
    checkTemplates(report, ['fileName'], context),
  ),
);

/** What any edit may carry beside the fields that it changes. */
export const editInput = z.looseObject({ version: version.optional(), reason: reason.optional() });

/** What the server adds to a report or an upload configuration. */
export const recordFields = {
  id: z.string(),
  folderId: z.string().nullable(),
  isActive: z.boolean(),
  version,
  createdBy: z.string(),
  createdAt: instant,
  updatedAt: instant,
  can,
  /** Whether it is one of the caller's own favourites. */
  favourite: z.boolean(),
};

/** The owner is whoever created the report, until it is handed over. They are told when it fails. */
export const reportFields = { ...recordFields, ownerId: z.string(), owner: z.string() };

export const instantReport = reportDefinition.extend(reportFields);
export type InstantReport = z.infer<typeof instantReport>;

/** A definition as it once was, with who saved it and when. */
export const versionFields = {
  id: z.string(),
  version,
  changedBy: z.string(),
  changedAt: instant,
  reason: z.string().nullable(),
};
export const instantReportVersion = reportDefinition.extend(versionFields);
export type InstantReportVersion = z.infer<typeof instantReportVersion>;

/** Integers and decimals are strings, so that no digit is lost. */
export const rowPage = z.object({
  columns: z.array(resultColumn),
  rows: z.array(z.array(z.union([z.string(), z.boolean(), z.null()]))),
  total: z.number().int(),
});
export type RowPage = z.infer<typeof rowPage>;

/** Rows of a run. `totals` has the layout's totals over all its rows, by column. */
export const resultPage = rowPage.extend({ totals: z.record(z.string(), z.string().nullable()) });
export type ResultPage = z.infer<typeof resultPage>;
