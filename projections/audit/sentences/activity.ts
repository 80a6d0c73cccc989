import type { ActivityEvent } from '../../../contracts/activity.ts';
import { counted, named, type Sentences, settings } from './entry.ts';

const DOWNLOADS = {
  csv: 'downloaded the CSV file',
  xlsx: 'downloaded the Excel file',
  pdf: 'downloaded the PDF',
  rows: 'viewed the rows',
  original: 'downloaded the uploaded file',
  rejected: 'downloaded the rejected rows',
};

const SOURCES = {
  execution: 'a run',
  delivery: 'a delivery',
  rehearsal: 'a rehearsal',
  batch: 'a batch',
};

const THROTTLED: Record<string, string> = {
  SignInFailed: 'failed sign-ins',
  PasswordResetRequested: 'password reset requests',
  ActionRefused: 'refused actions',
};

export const activitySentences: Sentences<ActivityEvent['type']> = {
  UserSignedIn: ({ data: { userId, username } }) => ({
    summary: `${username} signed in`,
    userId,
    activity: 'login',
  }),

  UserSignedOut: ({ data: { userId, username } }) => ({
    summary: `${username} signed out`,
    userId,
  }),

  SignInFailed({ data: { account, cause } }) {
    const why = cause === 'inactive' ? 'the account is not active' : 'wrong password';
    return {
      summary: account
        ? `A sign-in as ${account.username} failed: ${why}`
        : 'A sign-in with an unknown username failed',
      userId: account?.userId,
      activity: 'login',
      status: 'error',
    };
  },

  PasswordResetRequested: ({ data: { userId, username } }) => ({
    summary: `A password reset link was requested for ${username}`,
    userId,
  }),

  UserUnlocked: ({ data: { userId, username, reason } }, who) => ({
    summary: `${who} unlocked the account ${username}`,
    userId,
    reason,
  }),

  ActionRefused: ({ data: { action, route, resource }, actor }, who) => ({
    summary: `${who} was refused: ${action}${resource ? `, on ${named(resource)}` : ''} (${route})`,
    userId: actor.id,
    resource,
    status: 'warning',
  }),

  RecordingThrottled: ({ data: { eventType, account, until } }) => ({
    summary: `There were too many ${THROTTLED[eventType] ?? eventType} for ${account?.username ?? 'unknown accounts'}. Further ones are not recorded until ${until}`,
    userId: account?.userId,
    status: 'warning',
  }),

  QueryPreviewed({ data: { query, dataSourceId, resource, asUserId, asUsername } }, who) {
    const subject = resource ? ` for ${named(resource)}` : '';
    return {
      summary: `${who} previewed a query${subject}${asUsername ? ` as ${asUsername}` : ''}`,
      changes: settings({ query, dataSourceId }),
      resource,
      userId: asUserId,
    };
  },

  ReportRehearsed({ data: { startDate, endDate, showsMails, ...resource } }, who) {
    const deed = showsMails ? 'rehearsed' : 'counted the recipients of';
    return {
      summary: `${who} ${deed} ${named(resource)} for ${startDate} to ${endDate}`,
      resource,
    };
  },

  FileDownloaded: (
    { data: { source, sourceId, format, section, filtered, ...resource } },
    who,
  ) => ({
    summary: `${who} ${DOWNLOADS[format]} of ${SOURCES[source]} of ${named(resource)}${filtered ? ', filtered' : ''}`,
    changes: settings({ [`${source}Id`]: sourceId, ...(section && { section }) }),
    resource,
  }),

  AuditExported: ({ data: { view, format, filter } }, who) => ({
    summary: `${who} exported the audit's ${view} as ${format.toUpperCase()}`,
    changes: settings({ filter }),
  }),

  AuditVerified: ({ data: { intact, events, problems } }, who) => ({
    summary: `${who} verified ${counted(events, 'event')} and found ${intact ? 'them intact' : counted(problems, 'problem')}`,
    status: intact ? 'success' : 'error',
  }),

  LogsCleanedUp: ({ data: { logs, files } }, who) => ({
    summary: `${who} cleaned up ${counted(logs, 'log line')} and ${counted(files, 'file')}`,
  }),
};
