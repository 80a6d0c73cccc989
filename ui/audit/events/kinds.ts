import type { EventType } from '../../../contracts/events.ts';
import type { Tone } from '../../components/StatusChip.tsx';

interface Kind {
  label: string;
  tone: Tone;
  types: EventType[];
}

/** Event types in the groups that an auditor asks for. */
export const EVENT_KINDS = {
  grants: { label: 'Grants', tone: 'secondary', types: ['AccessGranted', 'AccessRevoked'] },
  accounts: {
    label: 'Accounts',
    tone: 'secondary',
    types: [
      'UserCreated',
      'UserUpdated',
      'UserActivated',
      'UserDeactivated',
      'UserDeleted',
      'UserUnlocked',
      'PasswordChanged',
      'PasswordResetRequested',
    ],
  },
  groups: {
    label: 'Groups',
    tone: 'secondary',
    types: ['GroupCreated', 'GroupUpdated', 'GroupJoined', 'GroupLeft', 'GroupDeleted'],
  },
  folders: {
    label: 'Folders',
    tone: 'secondary',
    types: ['FolderCreated', 'FolderRenamed', 'FolderDeleted', 'ItemMoved'],
  },
  reviews: {
    label: 'Access reviews',
    tone: 'secondary',
    types: [
      'ReviewOpened',
      'ReviewUpdated',
      'ReviewWithdrawn',
      'ReviewItemsDecided',
      'ReviewSigningStarted',
      'ReviewSigned',
      'ReviewSealed',
      'ReviewDownloaded',
    ],
  },
  signIns: { label: 'Sign-ins', tone: 'neutral', types: ['UserSignedIn', 'UserSignedOut'] },
  failedSignIns: { label: 'Failed sign-ins', tone: 'error', types: ['SignInFailed'] },
  refusals: { label: 'Refused actions', tone: 'error', types: ['ActionRefused'] },
  definitions: {
    label: 'Definitions',
    tone: 'warning',
    types: [
      'ReportCreated',
      'ReportUpdated',
      'ReportPaused',
      'ReportActivated',
      'ReportDeleted',
      'ReportHandedOver',
      'UploadCreated',
      'UploadUpdated',
      'UploadDeleted',
    ],
  },
  runs: {
    label: 'Runs and previews',
    tone: 'info',
    types: [
      'ExecutionStarted',
      'ExecutionCompleted',
      'ExecutionFailed',
      'ExecutionCancelled',
      'QueryPreviewed',
      'ReportRehearsed',
    ],
  },
  downloads: { label: 'Downloads', tone: 'success', types: ['FileDownloaded'] },
  deliveries: {
    label: 'Deliveries',
    tone: 'info',
    types: [
      'DeliveryRequested',
      'DeliveryHeld',
      'DeliveryReleased',
      'DeliverySplit',
      'DeliveryAttempted',
      'DeliveryDestinationAttempted',
      'DeliveryRetryScheduled',
      'DeliveryFinished',
      'DeliveryMissed',
      'DeliveryVoided',
      'DeliveryNoticeClosed',
    ],
  },
  calendars: {
    label: 'Calendars',
    tone: 'warning',
    types: ['CalendarCreated', 'CalendarUpdated', 'CalendarDeleted'],
  },
  destinations: {
    label: 'Destinations',
    tone: 'warning',
    types: ['DestinationCreated', 'DestinationUpdated', 'DestinationDeleted', 'DestinationTested'],
  },
  mailAlerts: {
    label: 'Mail alerts',
    tone: 'warning',
    types: ['ReportMailFlagged', 'MailAlertClosed'],
  },
  uploads: {
    label: 'Uploads',
    tone: 'info',
    types: ['BatchStarted', 'BatchFinished', 'BatchInterrupted'],
  },
  favourites: {
    label: 'Favourites',
    tone: 'neutral',
    types: ['FavouriteAdded', 'FavouriteRemoved'],
  },
  branding: { label: 'Branding', tone: 'neutral', types: ['BrandingChanged'] },
  backups: {
    label: 'Backups',
    tone: 'neutral',
    types: ['BackupCreated', 'BackupDownloaded', 'BackupDeleted', 'BackupRestored'],
  },
  audit: {
    label: 'Audit',
    tone: 'neutral',
    types: ['AuditExported', 'AuditVerified'],
  },
  system: {
    label: 'System',
    tone: 'neutral',
    types: [
      'InstallationCreated',
      'DemoSeeded',
      'DataSourceAdded',
      'DataSourceUpdated',
      'DataSourceRemoved',
      'LogsCleanedUp',
      'RecordingThrottled',
      'ClockJumped',
    ],
  },
} satisfies Record<string, Kind>;

const BY_NAME = new Map<string, Kind>(Object.entries(EVENT_KINDS));

export const KIND_LABELS = Object.fromEntries(
  [...BY_NAME].map(([name, { label }]) => [name, label]),
);

export function typesOf(kindName: string): EventType[] | undefined {
  return BY_NAME.get(kindName)?.types;
}

export function kindOf(type: string): Kind {
  const kind = [...BY_NAME.values()].find(({ types }) => types.includes(type as EventType));
  return kind ?? EVENT_KINDS.system;
}
