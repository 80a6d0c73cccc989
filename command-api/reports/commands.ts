import { invalid, Refusal } from '../../contracts/errors.ts';
import { DEFAULT_DATA_SOURCE, type ReportKind, reportMessages } from '../../contracts/reports.ts';
import type { Core } from '../../core/core.ts';
import type { Cause } from '../../core/journal/cause.ts';
import { difference } from '../../core/journal/edits.ts';
import { checkRecipients } from '../../core/mail-rules.ts';
import {
  edited,
  parseReport,
  type Report,
  reportDecider,
  reportStream,
} from '../../core/reports.ts';
import { forgetResource, resourceOf } from '../../core/resources.ts';
import { loadDataSource } from '../../core/warehouses.ts';
import { isAdmin } from '../http/guards.ts';
import type { Request } from '../http/route.ts';

export interface Edit {
  fields: Record<string, unknown>;
  version?: number;
  reason?: string;
}

export function checkQuerySize({ config }: Core, query: string): void {
  const most = config.limits.maxSqlBytes;
  if (Buffer.byteLength(query) <= most) return;
  const message = `The SQL query is over the limit of ${most} bytes (MAX_SQL_BYTES)`;
  throw new Refusal(413, 'too_large', message, { errors: { query: message } });
}

/**
 * The rules that depend on settings or on another stream. Only what changes is checked, so that a
 * report can still be paused after a setting has turned against it.
 */
async function checkAgainstSettings(
  core: Core,
  definition: Report['definition'],
  changed: string[],
): Promise<void> {
  if (changed.includes('query')) checkQuerySize(core, definition.query);
  if ('mailTo' in definition && changed.some((field) => /^mail(To|Cc|Bcc)$/.test(field))) {
    const { mailTo, mailCc, mailBcc } = definition;
    checkRecipients(core.config, { mailTo, mailCc, mailBcc });
  }
  const { dataSourceId } = definition;
  if (
    changed.includes('dataSourceId') &&
    dataSourceId !== DEFAULT_DATA_SOURCE &&
    !(await loadDataSource(core, dataSourceId))
  ) {
    throw invalid({ dataSourceId: reportMessages.unknownDataSource });
  }
}

export async function createReport(
  core: Core,
  kind: ReportKind,
  input: unknown,
  cause: Cause,
): Promise<Report | null> {
  const { definition, isActive } = parseReport(kind, input, core.config.timeZone);
  await checkAgainstSettings(core, definition, Object.keys(definition));
  const id = cause.commandId;
  const command = { type: 'Create', id, kind, definition, isActive } as const;
  return (await core.journal.execute(reportStream(kind, id), reportDecider, command, cause)).state;
}

export async function editReport(
  { api, caller, subject: report, cause }: Request<Report>,
  edit: Edit,
): Promise<Report | null> {
  const byAdmin = isAdmin(caller);
  const { definition } = edited(report, edit.fields);
  const changed = Object.keys(difference(report.definition, definition)?.after ?? {});
  // Whether a data source exists is not for others to learn: the decider refuses them either way.
  await checkAgainstSettings(
    api,
    definition,
    changed.filter((field) => byAdmin || field !== 'dataSourceId'),
  );
  const command = { type: 'Edit', ...edit, byAdmin } as const;
  return (
    await api.journal.execute(reportStream(report.kind, report.id), reportDecider, command, cause)
  ).state;
}

export async function deleteReport(
  { api, caller, subject: report, cause }: Request<Report>,
  reason?: string,
): Promise<void> {
  const command = { type: 'Delete', byAdmin: isAdmin(caller), reason } as const;
  await api.journal.execute(reportStream(report.kind, report.id), reportDecider, command, cause);
  await forgetResource(api, resourceOf(report), cause);
}
