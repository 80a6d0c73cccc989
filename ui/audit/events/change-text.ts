import { DIALECT_LABELS, ROLE_LABELS } from '../../components/labels.ts';
import {
  DATE_ORDER_LABELS,
  DECIMAL_MARK_LABELS,
  MODE_LABELS,
  SHORT_ROWS_LABELS,
} from '../../uploads/labels.ts';
import { withMoments } from '../time.ts';

/** The fields whose name, in words, is not what their form calls them. */
const FIELD_LABELS = new Map([
  ['query', 'SQL query'],
  ['columns', 'Column mapping'],
  ['tableName', 'Database table name'],
  ['isActive', 'Active'],
  ['isAuditor', 'Auditor'],
  ['dataSourceId', 'Data source'],
  ['expiresAt', 'Expires'],
  ['mailCc', 'CC'],
  ['mailBcc', 'BCC'],
  ['burstColumn', 'Split by column'],
  ['quarterStartMonth', 'Quarters start in'],
  ['strict', 'Strict reading'],
  ['dialect', 'Database type'],
  ['executionId', 'Execution'],
  ['deliveryId', 'Delivery'],
  ['batchId', 'Batch'],
  ['backupId', 'Backup'],
]);

/** The fields that store a code for what their form offers in words. */
const VALUE_LABELS = new Map<string, Record<string, string>>([
  ['role', ROLE_LABELS],
  ['dialect', DIALECT_LABELS],
  ['mode', MODE_LABELS],
  ['dateOrder', DATE_ORDER_LABELS],
  ['decimalMark', DECIMAL_MARK_LABELS],
  ['shortRows', SHORT_ROWS_LABELS],
]);

export function fieldLabel(field: string): string {
  // A report's parameter keeps its exact name.
  if (field.startsWith(':')) return field;
  const words = field.replace(/\p{Lu}/gu, (capital) => ` ${capital.toLowerCase()}`).trim();
  return FIELD_LABELS.get(field) ?? words.charAt(0).toUpperCase() + words.slice(1);
}

function inline(value: unknown): string {
  if (Array.isArray(value)) return value.map(inline).join(', ');
  if (typeof value !== 'object' || value === null) return String(value);
  return Object.entries(value)
    .map(([name, part]) => `${name}: ${inline(part)}`)
    .join('; ');
}

/** A field's value as text, with a line for each item of a list. No value is the empty text. */
export function valueText(field: string, value: unknown, zone: string): string {
  if (value === null || value === undefined) return '';
  if (typeof value === 'boolean') return value ? 'Yes' : 'No';
  if (Array.isArray(value)) return value.map(inline).join('\n');
  const text = inline(value);
  return field === 'expiresAt'
    ? withMoments(text, zone)
    : (VALUE_LABELS.get(field)?.[text] ?? text);
}
