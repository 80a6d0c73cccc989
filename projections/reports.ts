import type { Condition } from '../adapters/read-store/port.ts';
import { recipientsOf } from '../contracts/auto-mail.ts';
import { isOwnRows } from '../contracts/parameters.ts';
import { reportEvents } from '../contracts/report-events.ts';
import { reportKind } from '../contracts/reports.ts';
import { scheduleFields } from '../contracts/schedule.ts';
import { isFromData } from '../contracts/splits.ts';
import { caretakersOf } from '../domain/report-care.ts';
import { isAutoMail, type Report, reportDecider } from '../domain/reports.ts';
import type { Ranked } from './catalogue/ranking.ts';
import { matching } from './engine/conditions.ts';
import { evolving, isOneOf, type Projection } from './engine/projection.ts';
import type { ReadModels } from './engine/read-models.ts';
import { folded } from '../contracts/search.ts';
import { type Filed, filing } from './folders.ts';

export interface LastRun {
  /** When the latest delivery ended, and how. A test mail does not count. */
  lastRun: string | null;
  lastStatus: string | null;
  lastDeliveryId: string | null;
}

/** Both kinds of report. The fields beside `Report`'s are there to be filtered and sorted by. */
export type ReportRecord = Report &
  Filed &
  Ranked &
  LastRun & {
    dataSourceId: string;
    ownRows: boolean;
    /** In lower case. */
    recipients: string[];
    /** It also goes to groups, or to addresses in its data. */
    hasUnlistedRecipients: boolean;
    calendarId: string | null;
    destinationIds: string[];
    /** The same for reports that are due at the same moments: their `Schedule`, as JSON. */
    scheduleKey: string | null;
    /** Who answers for it: as a list, and as one text that reports can be grouped by. */
    caretakerIds: string[];
    caretakerKey: string;
    search: string;
  };

function recordOf(report: Report, last: ReportRecord | undefined): ReportRecord {
  const { name, description, sections, dataSourceId } = report.definition;
  const texts = sections.flatMap(({ title, query }) => [title, query]);
  const mail = isAutoMail(report) ? report.definition : null;
  const recipients = mail ? recipientsOf(mail).map((address) => address.toLowerCase()) : [];
  const search = folded(name, description, ...texts, mail?.mailSubject, ...recipients);
  const { lastRun = null, lastStatus = null, lastDeliveryId = null } = last ?? {};
  const caretakerIds = caretakersOf(report).sort();
  return {
    ...report,
    folderId: last?.folderId ?? null,
    caretakerIds,
    caretakerKey: caretakerIds.join(' '),
    lastRun,
    lastStatus,
    lastDeliveryId,
    dataSourceId,
    ownRows: isOwnRows(report.definition.parameters),
    recipients,
    hasUnlistedRecipients: mail !== null && (isFromData(mail) || mail.mailGroupIds.length > 0),
    calendarId: mail?.calendarId ?? null,
    destinationIds: mail?.destinations.map(({ destinationId }) => destinationId) ?? [],
    scheduleKey: mail && JSON.stringify(mail, Object.keys(scheduleFields.shape)),
    nameKey: folded(name),
    summaryKey: folded(name, description),
    search,
  };
}

export const reports: Projection<ReportRecord> = {
  name: 'reports',
  version: 8,
  indexes: [
    ['kind', 'deleted', 'createdAt'],
    ['kind', 'deleted', 'nameKey'],
    ['folderId', 'createdAt'],
    ['kind', 'deleted', 'caretakerKey'],
    ['ownRows'],
    ['kind', 'deleted', 'isActive', 'scheduleKey'],
  ],
  changes(event) {
    if (event.type === 'DeliveryFinished' && event.data.trigger !== 'test') {
      const { status, deliveryId } = event.data;
      const last = { lastRun: event.at, lastStatus: status, lastDeliveryId: deliveryId };
      return [{ id: event.data.reportId, apply: (record) => record && { ...record, ...last } }];
    }
    if (!isOneOf(reportEvents, event)) return filing(event, reportKind.options);
    return evolving(event.data.reportId, reportDecider, event, recordOf);
  },
};

export function sentTo(address: string): Condition {
  return { op: 'has', field: 'recipients', value: address.toLowerCase() };
}

const NAMED_USERS = 5;

/** The names of some of the reports that match, and then how many more do. None only if none does. */
async function namesWhere(models: ReadModels, conditions: Condition[]): Promise<string[]> {
  await models.current();
  const where = [...matching({ kind: 'auto_mail', deleted: false }), ...conditions];
  const sort = { field: 'nameKey', direction: 'asc' } as const;
  const { items, total } = await models.page(reports, { where, sort, limit: NAMED_USERS });
  const names = items.map(({ definition }) => definition.name);
  return total > items.length ? [...names, `and ${total - items.length} more`] : names;
}

export function namesFollowing(models: ReadModels, calendarId: string): Promise<string[]> {
  return namesWhere(models, matching({ calendarId }));
}

export function namesGoingTo(models: ReadModels, destinationId: string): Promise<string[]> {
  return namesWhere(models, [{ op: 'has', field: 'destinationIds', value: destinationId }]);
}
