import { type Attributes, attributeValues } from '../../../contracts/attributes.ts';
import type { AuditEvent } from '../../../contracts/audit.ts';
import { counted } from '../../../contracts/counted.ts';
import type { Chart, CsvOptions } from '../../../contracts/layout.ts';
import { listedValue } from '../../../contracts/parameter-values.ts';
import { parameter } from '../../../contracts/parameters.ts';
import {
  DIALECT_LABELS,
  FORMAT_LABELS,
  MAIL_FORMAT_LABELS,
  ROLE_LABELS,
} from '../../components/labels.ts';
import { describeParameters } from '../../reports/versions/parameter-changes.ts';
import { describeChart, describeCsv } from '../../reports/versions/section-changes.ts';
import {
  DATE_ORDER_LABELS,
  DECIMAL_MARK_LABELS,
  MODE_LABELS,
  SHORT_ROWS_LABELS,
} from '../../uploads/labels.ts';
import { withMoments } from '../time.ts';
import { deliveryText, type Names } from './delivery-text.ts';

/** The fields whose name, in words, is not what their form calls them. */
const FIELD_LABELS = new Map([
  ['logoId', 'Logo file'],
  ['query', 'SQL query'],
  ['columns', 'Column mapping'],
  ['tableName', 'Database table name'],
  ['isActive', 'Active'],
  ['isAuditor', 'Auditor'],
  ['dataSourceId', 'Data source'],
  ['expiresAt', 'Expires'],
  ['csv', 'CSV options'],
  ['maxRangeDays', 'Longest date range'],
  ['mailCc', 'CC'],
  ['mailBcc', 'BCC'],
  ['burstColumn', 'Split by column'],
  ['burstRecipients', 'Recipients'],
  ['burstKeyColumn', 'Key column'],
  ['burstCcColumn', 'CC column'],
  ['mailGroupIds', 'Groups of recipients'],
  ['calendarId', 'Calendar'],
  ['daysOfWeek', 'Days of the week'],
  ['holidays', 'Own days off'],
  ['path', 'Folder'],
  ['quarterStartMonth', 'Quarters start in'],
  ['strict', 'Strict reading'],
  ['dialect', 'Database type'],
  ['executionId', 'Execution'],
  ['deliveryId', 'Delivery'],
  ['batchId', 'Batch'],
  ['backupId', 'Backup'],
  ['min', 'Minimum'],
  ['max', 'Maximum'],
  ['maxLength', 'Maximum length'],
  ['oneOf', 'Allowed values'],
]);

/** The fields that store a code for what their form offers in words. */
const VALUE_LABELS = new Map<string, Record<string, string>>([
  ['role', ROLE_LABELS],
  ['dialect', DIALECT_LABELS],
  ['attachments', FORMAT_LABELS],
  ['mailFormat', MAIL_FORMAT_LABELS],
  ['mode', MODE_LABELS],
  ['type', { required: 'Required', dataType: 'Data type', custom: 'Custom check' }],
  ['dateOrder', DATE_ORDER_LABELS],
  ['decimalMark', DECIMAL_MARK_LABELS],
  ['shortRows', SHORT_ROWS_LABELS],
]);

export function fieldLabel(field: string): string {
  // A run's event holds the names of its parameters, and not their labels.
  if (field.startsWith(':')) return `Parameter ${field.slice(1)}`;
  const words = field.replace(/\p{Lu}/gu, (capital) => ` ${capital.toLowerCase()}`).trim();
  return FIELD_LABELS.get(field) ?? words.charAt(0).toUpperCase() + words.slice(1);
}

const ATTRIBUTE = 'Attribute ';

/** A change for each attribute that has other values, and not one for them all. */
export function attributeChanges(before: Attributes, after: Attributes): AuditEvent['changes'] {
  const names = [...new Set([...Object.keys(before), ...Object.keys(after)])].sort();
  return names
    .map((name) => ({
      field: ATTRIBUTE + name,
      before: attributeValues(before, name),
      after: attributeValues(after, name),
    }))
    .filter((change) => JSON.stringify(change.before) !== JSON.stringify(change.after));
}

function listed(field: string, item: unknown): string {
  const text = inline(field, item);
  return typeof item === 'string' ? listedValue(text) : text;
}

function inline(field: string, value: unknown): string {
  if (Array.isArray(value)) return value.map((item) => listed(field, item)).join(', ');
  if (typeof value === 'object' && value !== null) {
    return Object.entries(value)
      .map(([name, part]) => `${fieldLabel(name)}: ${inline(name, part)}`)
      .join('; ');
  }
  const labels = VALUE_LABELS.get(field) ?? {};
  const text = String(value);
  return Object.entries(labels).find(([code]) => code === text)?.[1] ?? text;
}

/** A field's value as text, with a line for each item of a list. No value is the empty text. */
export function valueText(
  field: string,
  value: unknown,
  zone: string,
  names: Names = new Map(),
): string {
  if (value === null || value === undefined) return '';
  const worded = deliveryText(field, value, names);
  if (worded !== undefined) return worded;
  if (field === 'chart') return describeChart(value as Chart);
  if (field === 'csv') return describeCsv(value as CsvOptions);
  if (field === 'maxRangeDays') return counted(Number(value), 'day');
  const declared = field === 'parameters' && parameter.array().safeParse(value).data;
  if (declared) return describeParameters(declared);
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (Array.isArray(value)) {
    // Other screens join these with commas, so a lone "East, West" would read as two.
    const isValues = field.startsWith(':') || field.startsWith(ATTRIBUTE);
    return value.map((item) => (isValues ? listed : inline)(field, item)).join('\n');
  }
  return field === 'expiresAt' ? withMoments(inline(field, value), zone) : inline(field, value);
}
