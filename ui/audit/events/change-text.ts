import { withMoments } from '../time.ts';

const FIELD_LABELS = new Map([
  ['query', 'SQL query'],
  ['columns', 'Column mapping'],
  ['isActive', 'Active'],
  ['isAuditor', 'Auditor'],
  ['dataSourceId', 'Data source'],
  ['expiresAt', 'Expires'],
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
  return field === 'expiresAt' ? withMoments(inline(value), zone) : inline(value);
}
