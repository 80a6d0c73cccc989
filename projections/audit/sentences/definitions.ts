import { type AutoMailDefinition, USUAL_DELIVERY } from '../../../contracts/auto-mail.ts';
import { fieldsInUse, USUAL_TIMING } from '../../../contracts/schedule.ts';
import { isDeepStrictEqual } from 'node:util';
import type { DataSourceEvent } from '../../../contracts/data-sources.ts';
import { DEFAULT_CSV, plainSection, type Section } from '../../../contracts/layout.ts';
import { DEFAULT_RANGE_DAYS } from '../../../contracts/limits.ts';
import { type MailAlertEvent, mailChangeInWords } from '../../../contracts/mail-alerts.ts';
import type { Parameter } from '../../../contracts/parameters.ts';
import type { ReportEvent } from '../../../contracts/report-events.ts';
import type { ReportDefinition } from '../../../contracts/reports.ts';
import type { UploadEvent } from '../../../contracts/uploads.ts';
import {
  edits,
  type Entry,
  fieldNames,
  listed,
  named,
  type NamedResource,
  type Sentences,
  settings,
} from './entry.ts';

function report({ kind, reportId }: ReportEvent['data'], resourceName: string): NamedResource {
  return { resourceType: kind, resourceId: reportId, resourceName };
}

function upload({ uploadId }: UploadEvent['data'], resourceName: string): NamedResource {
  return { resourceType: 'master_upload', resourceId: uploadId, resourceName };
}

function source({ dataSourceId, name }: DataSourceEvent['data']): NamedResource {
  return { resourceType: 'data_source', resourceId: dataSourceId, resourceName: name };
}

/** An author's access depends on the data source, and every editor's on the lock. */
const ABOUT_ACCESS = ['mailTo', 'mailCc', 'mailBcc', 'mailGroupIds', 'dataSourceId', 'locked'];

function did(what: string, resource: NamedResource, reason?: string): Entry {
  return { summary: `${what} ${named(resource)}`, resource, reason };
}

/** Leaves out the fields that say no more than that the report is one plain query, or that its schedule ignores. */
function withoutUsual(definition: ReportDefinition | AutoMailDefinition): object {
  const inUse: Record<string, boolean> = 'schedule' in definition ? fieldsInUse(definition) : {};
  const usual: Record<string, unknown> = {
    description: '',
    sections: [plainSection(definition.query, definition.chart)],
    csv: DEFAULT_CSV,
    maxRangeDays: DEFAULT_RANGE_DAYS,
    mailFormat: 'text',
    ...USUAL_TIMING,
    ...USUAL_DELIVERY,
  };
  return Object.fromEntries(
    Object.entries(definition).filter(
      ([field, value]) => inUse[field] !== false && !isDeepStrictEqual(value, usual[field]),
    ),
  );
}

/**
 * The fields that a sentence names. `query` and `chart` are only the first section's, so "the SQL" is
 * named when any section has other SQL, and not when the sections were merely moved.
 */
function changedFields(before: Partial<ReportDefinition>, { sections }: ReportDefinition): object {
  if (!before.sections) return before;
  const { query: _query, chart: _chart, ...others } = before;
  const sqlOf = (all: Section[]): string[] => all.map(({ query }) => query).toSorted();
  const isSameSql = isDeepStrictEqual(sqlOf(before.sections), sqlOf(sections));
  return isSameSql ? others : { query: true, ...others };
}

function changesOwnRows(before: Partial<ReportDefinition>, after: ReportDefinition): boolean {
  const sourcesOf = (all: Parameter[]): string[] => all.flatMap(({ from }) => from ?? []).sort();
  const { parameters = after.parameters } = before;
  return !isDeepStrictEqual(sourcesOf(parameters), sourcesOf(after.parameters));
}

export const definitionSentences: Sentences<
  ReportEvent['type'] | MailAlertEvent['type'] | UploadEvent['type'] | DataSourceEvent['type']
> = {
  ReportCreated: ({ data }, who) => ({
    ...did(`${who} created`, report(data, data.definition.name)),
    changes: settings({ ...withoutUsual(data.definition), isActive: data.isActive }),
    affectsAccess: true,
  }),

  ReportUpdated({ data }, who) {
    const { before, definition, reason } = data;
    return {
      ...did(
        `${who} changed ${fieldNames(changedFields(before, definition))} of`,
        report(data, definition.name),
        reason,
      ),
      changes: edits(before, definition),
      affectsAccess:
        ABOUT_ACCESS.some((field) => field in before) || changesOwnRows(before, definition),
    };
  },

  ReportPaused: ({ data }, who) => ({
    ...did(`${who} paused`, report(data, data.name), data.reason),
    changes: edits({ isActive: true }, { isActive: false }),
    affectsAccess: true,
  }),

  ReportActivated: ({ data }, who) => ({
    ...did(`${who} activated`, report(data, data.name), data.reason),
    changes: edits({ isActive: false }, { isActive: true }),
    affectsAccess: true,
  }),

  ReportDeleted: ({ data }, who) => ({
    ...did(`${who} deleted`, report(data, data.name), data.reason),
    affectsAccess: true,
  }),

  ReportRefiled: null,
  UploadRefiled: null,

  ReportHandedOver({ data }, who) {
    const { from, to, wasOwner, reason } = data;
    const resource = report(data, data.name);
    const what = wasOwner ? named(resource) : `the changes that they made to ${named(resource)}`;
    return {
      summary: `${who} handed over from ${from.username} to ${to.username} ${what}`,
      changes: wasOwner ? edits({ owner: from.username }, { owner: to.username }) : [],
      userId: from.id,
      resource,
      reason,
    };
  },

  ReportMailFlagged: ({ data, actor }, who) => ({
    ...did(
      `${who}, who is not an administrator, ${mailChangeInWords(data)} on`,
      report(data, data.name),
    ),
    userId: actor.id,
    status: 'warning',
  }),

  MailAlertClosed({ data: { reportId, reportName, told, notTold, inOutbox } }) {
    const resource = {
      resourceType: 'auto_mail',
      resourceId: reportId,
      resourceName: reportName,
    } as const;
    const outcomes = [
      told.length > 0 && `was ${inOutbox ? 'kept in the outbox for' : 'mailed to'} ${listed(told)}`,
      notTold.length > 0 && `could not be mailed to ${listed(notTold)}`,
    ];
    return {
      summary: `The alert about ${named(resource)} ${outcomes.filter(Boolean).join(', and ')}`,
      resource,
      status: notTold.length > 0 ? 'error' : 'success',
    };
  },

  UploadCreated({ data }, who) {
    const { name, tableName } = data.definition;
    const what = data.createdTable ? `${who} created the table ${tableName} and` : `${who} created`;
    return {
      ...did(what, upload(data, name)),
      changes: settings(data.definition),
      affectsAccess: true,
    };
  },

  UploadUpdated({ data }, who) {
    const { before, definition, reason } = data;
    return {
      ...did(`${who} changed ${fieldNames(before)} of`, upload(data, definition.name), reason),
      changes: edits(before, definition),
      affectsAccess: 'restricted' in before || 'isActive' in before,
    };
  },

  UploadDeleted: ({ data }, who) => ({
    ...did(`${who} deleted`, upload(data, data.name), data.reason),
    affectsAccess: true,
  }),

  DataSourceAdded: ({ data }, who) => ({
    ...did(`${who} added`, source(data)),
    changes: settings({ name: data.name, dialect: data.dialect, database: data.database }),
  }),

  DataSourceUpdated({ data }, who) {
    const { secretId, ...before } = data.before;
    const fields = secretId ? { ...before, connection: true } : before;
    return {
      ...did(`${who} changed ${fieldNames(fields)} of`, source(data)),
      changes: edits(before, data.after),
    };
  },

  DataSourceRemoved: ({ data }, who) => did(`${who} removed`, source(data)),
};
