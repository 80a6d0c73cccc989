import { isDeepStrictEqual } from 'node:util';
import { may, type Person } from '../../contracts/access.ts';
import { senderAddress } from '../../contracts/addresses.ts';
import type { AutoMailDefinition, RecipientRemoval } from '../../contracts/auto-mail.ts';
import { invalid, notFound } from '../../contracts/errors.ts';
import { filing } from '../../contracts/folders.ts';
import {
  allQueriesOf,
  DEFAULT_DATA_SOURCE,
  type ReportDefinition,
  type ReportKind,
  reportMessages,
} from '../../contracts/reports.ts';
import { scheduleFields } from '../../contracts/schedule.ts';
import { fullName } from '../../contracts/users.ts';
import { parse } from '../../contracts/validation.ts';
import { ownDomains } from '../../domain/access.ts';
import { difference } from '../../domain/decider.ts';
import { placeOf } from '../../domain/folders.ts';
import type { MailWatch } from '../../domain/report-care.ts';
import {
  type Draft,
  edited,
  parseReport,
  type Report,
  type ReportCommand,
  reportDecider,
  type ReportEdit,
  reportStream,
} from '../../domain/reports.ts';
import { checkMayCreate } from '../access/authors.ts';
import { type Asker, resourceOf, targetOf } from '../access/resources.ts';
import type { Core } from '../core.ts';
import { loadDataSource } from '../data-sources/warehouses.ts';
import { checkSchedule } from '../deliveries/slots.ts';
import { asksToMove, fileUnder } from '../folders/commands.ts';
import { forgetResource } from '../grants/commands.ts';
import type { Cause } from '../journal/cause.ts';
import type { Prepared } from '../journal/stream.ts';
import { checkAudience } from './audience-checks.ts';
import { checkLayouts, checkParameterUses, checkQuerySize } from './checks.ts';
import { checkLinks } from './links.ts';

function sqlOf(definition: ReportDefinition & Partial<AutoMailDefinition>): string[] {
  return [
    ...allQueriesOf(definition),
    ...(definition.waitUntil ? [definition.waitUntil.query] : []),
  ];
}

/**
 * The rules that depend on settings or on another stream. Only what changes is checked, so that a
 * report can still be paused after a setting has turned against it.
 */
async function checkAgainstSettings(
  core: Core,
  { kind, definition }: Draft,
  changed: string[],
  stored?: ReportDefinition,
): Promise<void> {
  const queries = sqlOf(definition);
  if (!stored || !isDeepStrictEqual(queries, sqlOf(stored))) checkQuerySize(core, queries);
  if (changed.includes('sections')) checkLayouts(definition.sections);
  if (kind === 'auto_mail') {
    if (changed.some((field) => field in scheduleFields.shape))
      await checkSchedule(core, definition);
    await checkAudience(core, definition, changed, stored);
  }
  const { dataSourceId } = definition;
  if (
    changed.includes('dataSourceId') &&
    dataSourceId !== DEFAULT_DATA_SOURCE &&
    !(await loadDataSource(core, dataSourceId))
  ) {
    throw invalid({ dataSourceId: reportMessages.unknownDataSource });
  }
  if (
    changed.some((field) => ['sections', 'parameters', 'dataSourceId', 'waitUntil'].includes(field))
  )
    await checkParameterUses(core, definition);
}

async function execute(
  { journal }: Core,
  { kind, id }: Pick<Report, 'kind' | 'id'>,
  command: Prepared<ReportCommand>,
  cause: Cause,
): Promise<Report> {
  const { state } = await journal.execute(reportStream(kind, id), reportDecider, command, cause);
  if (!state) throw notFound('Report');
  return state;
}

/** The admins are told of what anyone else does to a schedule's mail. */
function watchOf(
  { config }: Core,
  { account, access }: Asker,
  kind: ReportKind,
): MailWatch | undefined {
  if (kind !== 'auto_mail' || may(account, 'changeGuardedReports')) return undefined;
  const own = [account.email, `${fullName(account)} <${account.email}>`];
  const usualSenders = [config.mailFrom, senderAddress(config.mailFrom), ...own];
  return { ownDomains: ownDomains(access), usualSenders };
}

export async function createReport(
  core: Core,
  asker: Asker,
  kind: ReportKind,
  input: unknown,
  cause: Cause,
): Promise<Report> {
  const id = cause.commandId;
  const { folderId = null } = parse(filing, input);
  async function prepare(): Promise<ReportCommand> {
    const draft = parseReport(kind, input, core.config.timeZone);
    checkMayCreate(asker, draft, folderId);
    placeOf(asker.access, folderId);
    await checkAgainstSettings(core, draft, Object.keys(draft.definition));
    await checkLinks(core, asker, draft.definition.sections);
    return { type: 'Create', id, ...draft, watch: watchOf(core, asker, kind) };
  }
  const report = await execute(core, { kind, id }, prepare, cause);
  if (folderId) await fileUnder(core, resourceOf(report), { folderId, isNew: true }, cause);
  return report;
}

export async function editReport(
  core: Core,
  asker: Asker,
  report: Report,
  edit: ReportEdit,
  cause: Cause,
): Promise<Report> {
  const by = asker.account;
  async function prepare(): Promise<ReportCommand> {
    // Answers give the setting as the locale of a report that has none. Sending that back is no change.
    const follows = report.definition.locale === null && edit.fields.locale === core.config.locale;
    const fields = follows ? { ...edit.fields, locale: null } : edit.fields;
    const draft = edited(report, fields);
    const changed = Object.keys(difference(report.definition, draft.definition)?.after ?? {});
    // Those who may not choose a data source or a destination must not learn which exist. The decider refuses them.
    const mayChoose = may(by, 'changeGuardedReports');
    await checkAgainstSettings(
      core,
      draft,
      changed.filter((field) => mayChoose || !['dataSourceId', 'destinations'].includes(field)),
      report.definition,
    );
    await checkLinks(core, asker, draft.definition.sections, report.definition.sections);
    return { type: 'Edit', ...edit, fields, by, watch: watchOf(core, asker, report.kind) };
  }
  const { folderId } = parse(filing, edit.fields);
  const moves = asksToMove(asker, report.id, folderId);
  const saved = await execute(core, report, prepare, cause);
  if (!moves) return saved;
  await fileUnder(core, resourceOf(saved), { folderId, reason: edit.reason }, cause);
  const isEdited = saved.version > report.version;
  return isEdited ? saved : execute(core, report, { type: 'NoteMove' }, cause);
}

export async function deleteReport(
  core: Core,
  report: Report,
  deletion: { by: Person; reason?: string },
  cause: Cause,
): Promise<void> {
  await execute(core, report, { type: 'Delete', ...deletion }, cause);
  await forgetResource(core, targetOf(resourceOf(report)), cause);
}

/** Takes an address off these reports, which the read models found to have it. */
export async function removeFromSchedules(
  { journal }: Core,
  address: string,
  reports: Report[],
  cause: Cause,
): Promise<Omit<RecipientRemoval, 'notChanged'>> {
  const command = { type: 'RemoveRecipient', address } as const;
  const removal = { changed: [] as string[], paused: [] as string[] };
  for (const { kind, id, definition } of reports) {
    const { events } = await journal.execute(reportStream(kind, id), reportDecider, command, cause);
    const types = events.map(({ type }) => type);
    if (types.includes('ReportPaused')) removal.paused.push(definition.name);
    else if (types.includes('ReportUpdated')) removal.changed.push(definition.name);
  }
  return removal;
}
