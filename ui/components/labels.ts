import type { ChartType, DocumentFormat } from '../../contracts/layout.ts';
import type { AccessLevel, ResourceType, TargetType } from '../../contracts/grants.ts';
import type { Dialect } from '../../contracts/tables.ts';
import type { Role } from '../../contracts/users.ts';

export const RESOURCE_TYPE_LABELS: Record<ResourceType, string> = {
  auto_mail: 'Auto Mail Report',
  instant_report: 'Instant Report',
  master_upload: 'Master Upload',
};

export const TARGET_TYPE_LABELS: Record<TargetType, string> = {
  ...RESOURCE_TYPE_LABELS,
  folder: 'Folder',
  data_source: 'Data Source',
};

export const ACCESS_LEVEL_LABELS: Record<AccessLevel, string> = {
  read: 'Read',
  write: 'Write',
  execute: 'Execute',
};

export const ROLE_LABELS: Record<Role, string> = { admin: 'Admin', user: 'User' };

/** What a list can be exported as. Only a report's result has a PDF. */
export const EXPORT_LABELS = { csv: 'CSV', xlsx: 'Excel' };

export const FORMAT_LABELS: Record<DocumentFormat, string> = { ...EXPORT_LABELS, pdf: 'PDF' };

export const CHART_TYPES: Record<ChartType, string> = {
  bar: 'Bar',
  stacked_bar: 'Stacked bar',
  line: 'Line',
  area: 'Area',
  pie: 'Pie',
};

export const MAIL_FORMAT_LABELS = { text: 'Plain text', markdown: 'Markdown' };

export const SPLIT_RECIPIENT_LABELS = {
  listed: 'Those who are listed',
  data: 'Everyone in the data',
};

export const DIALECT_LABELS: Record<Dialect, string> = {
  sqlite: 'SQLite',
  postgres: 'PostgreSQL',
  mysql: 'MySQL / MariaDB',
};

/** Labels by value, as the choices of a react-admin input. */
export function choicesOf(labels: Record<string, string>): { id: string; name: string }[] {
  return Object.entries(labels).map(([id, name]) => ({ id, name }));
}
