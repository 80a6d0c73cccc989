import { z } from 'zod';
import type { EventOf } from './envelope.ts';
import { line, reason, version } from './fields.ts';
import { filing } from './folders.ts';
import { DEFAULT_DATA_SOURCE, recordFields } from './reports.ts';
import {
  dateOrder,
  decimalMark,
  encodingName,
  type MappedColumn,
  mappedColumn,
  shortRows,
  uploadMode,
  validationRule,
} from './upload-rules.ts';

export const uploadMessages = {
  nameRequired: 'Upload name is required',
  tableRequired: 'Database table name is required',
  mappingRequired: 'Column mapping is required',
  badMapping: 'Invalid column mapping format. Use: "Display Name:db_column, ..."',
  wrongFileType: 'Please select an Excel file (.xlsx, .xls) or CSV file (.csv)',
  fileTooLarge: 'File size cannot exceed 10MB',
  failed: 'Upload failed. Please check your file format and try again.',
  inactive: 'This upload configuration is inactive.',
  denied: 'You do not have permission to upload to this table. Please contact your administrator.',
};

const uploadDefinition = z.object({
  name: z.string(),
  tableName: z.string(),
  columns: z.array(mappedColumn),
  validationRules: z.array(validationRule),
  dataSourceId: z.string(),
  restricted: z.boolean(),
  mode: uploadMode,
  keyColumns: z.array(z.string()),
  roundDecimals: z.boolean(),
  dateOrder: dateOrder.nullable(),
  decimalMark: decimalMark.nullable(),
  encoding: encodingName.nullable(),
  shortRows: shortRows.nullable(),
  strict: z.boolean(),
  isActive: z.boolean(),
});
export type UploadDefinition = z.infer<typeof uploadDefinition>;

const about = { uploadId: z.string() };

export const uploadEvents = {
  UploadCreated: z.object({ ...about, definition: uploadDefinition, createdTable: z.boolean() }),
  /** Holds the whole new definition, and the earlier values of the fields that changed. */
  UploadUpdated: z.object({
    ...about,
    version,
    definition: uploadDefinition,
    before: uploadDefinition.partial(),
    reason: z.string().optional(),
  }),
  /** It was moved. That raises its version, so that a stale edit cannot move it back. */
  UploadRefiled: z.object({ ...about, version }),
  /** The table and its rows stay. */
  UploadDeleted: z.object({ ...about, name: z.string(), reason: z.string().optional() }),
};
export type UploadEvent = EventOf<typeof uploadEvents>;

/** Version 1 of a definition has no `encoding`, `shortRows` or `strict`. */
export function withReadingFields(data: unknown): unknown {
  const { definition, ...rest } = data as { definition: object };
  return { ...rest, definition: { ...definition, encoding: null, shortRows: null, strict: false } };
}

const MAPPING_NAME = String.raw`"(?:[^"]|"")*"[ \t]*|[^",:\s][^,:\n]*`;
const MAPPING_PAIR = String.raw`[\s,]*(${MAPPING_NAME}):[ \t]*(${MAPPING_NAME})(?:[,\r\n]|$)`;

function unquote(typed: string): string {
  const name = typed.trim();
  return name.startsWith('"') ? name.slice(1, -1).replaceAll('""', '"') : name;
}

function quote(name: string): string {
  return /^"|[,:\n]/.test(name) ? `"${name.replaceAll('"', '""')}"` : name;
}

/**
 * Reads `Title:column, Title:column`. A name that holds a comma or a colon is in double quotes, as
 * in CSV. Gives `null` if a pair is malformed.
 */
export function parseMapping(typed: string): MappedColumn[] | null {
  const columns: MappedColumn[] = [];
  let read = 0;
  for (const [pair, title = '', column = ''] of typed.matchAll(new RegExp(MAPPING_PAIR, 'gy'))) {
    columns.push({ title: unquote(title), column: unquote(column) });
    read += pair.length;
  }
  return /^[\s,]*$/.test(typed.slice(read)) ? columns : null;
}

export function formatMapping(columns: MappedColumn[]): string {
  return columns.map(({ title, column }) => `${quote(title)}:${quote(column)}`).join(', ');
}

/** An object by title, the form's text, or a list, which alone keeps titles such as 2025 in order. */
const mappingInput = z
  .union([z.array(mappedColumn), z.record(z.string(), z.string()), z.string()], {
    error: (issue) => (issue.input ? uploadMessages.badMapping : uploadMessages.mappingRequired),
  })
  .transform((given, context): MappedColumn[] => {
    const pairs =
      typeof given === 'string'
        ? parseMapping(given)
        : Array.isArray(given)
          ? given
          : Object.entries(given).map(([title, column]) => ({ title, column }));
    const columns = pairs?.map(({ title, column }) => ({
      title: title.trim(),
      column: column.trim(),
    }));
    if (!columns?.every(({ title, column }) => title && column))
      context.addIssue(uploadMessages.badMapping);
    else if (columns.length === 0) context.addIssue(uploadMessages.mappingRequired);
    return columns ?? [];
  });

/** A whole configuration. An edit is laid over the stored one, and the result is checked with this. */
export const uploadInput = z.object({
  name: line(uploadMessages.nameRequired),
  tableName: line(uploadMessages.tableRequired),
  columnMapping: mappingInput,
  /** When left out, every mapped column is required. */
  validationRules: z.array(validationRule).max(3000).optional(),
  dataSourceId: z.string().max(100).default(DEFAULT_DATA_SOURCE),
  restricted: z.boolean().default(false),
  mode: uploadMode.default('insert'),
  keyColumns: z.array(z.string()).default([]),
  roundDecimals: z.boolean().default(false),
  dateOrder: dateOrder.nullable().default(null),
  decimalMark: decimalMark.nullable().default(null),
  encoding: encodingName.nullable().default(null),
  shortRows: shortRows.nullable().default(null),
  strict: z.boolean().default(false),
  isActive: z.boolean().default(true),
  createTable: z.boolean().default(false),
});
export type UploadInput = z.infer<typeof uploadInput>;

export const newUpload = uploadInput.extend(filing.shape);
export type NewUpload = z.infer<typeof newUpload>;

/** Only the fields to change, which are checked once they are laid over the stored ones. */
export const uploadEdit = z.looseObject({
  version: version.optional(),
  reason: reason.optional(),
  ...filing.shape,
});
export type UploadEdit = z.infer<typeof uploadEdit>;

export const templateFormat = z.enum(['csv', 'xlsx']);
export type TemplateFormat = z.infer<typeof templateFormat>;

export function templateName(tableName: string, format: TemplateFormat): string {
  return `${tableName}_template.${format}`;
}

export const upload = uploadDefinition.extend({
  ...recordFields,
  /** `columns` by title. */
  columnMapping: z.record(z.string(), z.string()),
  sampleFileUrl: z.string(),
});
export type Upload = z.infer<typeof upload>;

export function mappingByTitle(columns: MappedColumn[]): Record<string, string> {
  return Object.fromEntries(columns.map(({ title, column }) => [title, column]));
}
