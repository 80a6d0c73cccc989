import { z } from 'zod';
import { can } from './access.ts';
import { checkRange, rangeDate } from './date-range.ts';
import { instant, line, reason, text, version } from './fields.ts';
import { parameter, parametersInput, parameterValues } from './parameters.ts';
import { resultColumn } from './rows.ts';
import { timeZone } from './time-zones.ts';

export const reportMessages = {
  nameRequired: 'Report name is required',
  queryRequired: 'SQL query is required',
  inactive: 'This report is inactive. Activate it to run it.',
  unknownDataSource: 'There is no such data source',
};

export const reportKind = z.enum(['instant_report', 'auto_mail']);
export type ReportKind = z.infer<typeof reportKind>;

export const DEFAULT_DATA_SOURCE = 'default';

/** `x` and `y` are column names. */
export const chart = z.object({
  type: z.enum(['bar', 'line']),
  x: z.string().max(200),
  y: z.array(z.string().max(200)).min(1).max(8),
});
export type Chart = z.infer<typeof chart>;

/** What both kinds of report have. It is all that an instant report has. */
export const reportDefinition = z.object({
  name: z.string(),
  query: z.string(),
  dataSourceId: z.string(),
  timeZone: z.string(),
  locked: z.boolean(),
  parameters: z.array(parameter),
  chart: chart.nullable(),
});
export type ReportDefinition = z.infer<typeof reportDefinition>;

/** The length of a query has a limit of its own, which is a setting. */
const queryInput = text(reportMessages.queryRequired, Number.MAX_SAFE_INTEGER);

/** A whole report. An edit is laid over the stored report, and the result is checked with this. */
export const instantReportInput = z.object({
  name: line(reportMessages.nameRequired),
  query: queryInput,
  dataSourceId: z.string().max(100).default(DEFAULT_DATA_SOURCE),
  /** The server's `TIME_ZONE` when left out. */
  timeZone: timeZone.optional(),
  locked: z.boolean().default(false),
  parameters: parametersInput.default([]),
  chart: chart.nullable().default(null),
  isActive: z.boolean().default(true),
});

/** What any edit may carry beside the fields that it changes. */
export const editInput = z.looseObject({ version: version.optional(), reason: reason.optional() });

/** What the server adds to a report or an upload configuration. */
export const recordFields = {
  id: z.string(),
  isActive: z.boolean(),
  version,
  createdBy: z.string(),
  createdAt: instant,
  updatedAt: instant,
  can,
};

export const instantReport = reportDefinition.extend(recordFields);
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

export const previewRequest = z
  .object({
    query: queryInput,
    reportId: z.string().max(100).optional(),
    dataSourceId: z.string().max(100).optional(),
    timeZone: timeZone.optional(),
    startDate: rangeDate.optional(),
    endDate: rangeDate.optional(),
    parameters: parameterValues.default({}),
    /** The parameters as the editor has them now. Without it, the report's, or typed by their values. */
    declared: parametersInput.optional(),
  })
  .superRefine(checkRange);

/** Integers and decimals are strings, so that no digit is lost. */
export const rowPage = z.object({
  columns: z.array(resultColumn),
  rows: z.array(z.array(z.union([z.string(), z.boolean(), z.null()]))),
  total: z.number().int(),
});
export type RowPage = z.infer<typeof rowPage>;

/** A failed preview is a 400 whose `details.position` is the error's offset in the query, from 0. */
export const preview = rowPage.extend({ truncated: z.boolean() });
export type Preview = z.infer<typeof preview>;
