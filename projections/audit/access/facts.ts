import { isDeepStrictEqual } from 'node:util';
import { recipientsOf } from '../../../contracts/auto-mail.ts';
import type { RecordedEvent } from '../../../contracts/events.ts';
import type { FolderEvent } from '../../../contracts/folders.ts';
import type { ResourceType } from '../../../contracts/grants.ts';
import type { GroupEvent } from '../../../contracts/groups.ts';
import type { ReviewEvent } from '../../../contracts/reviews.ts';
import type { ReportContent, ReportEvent } from '../../../contracts/report-events.ts';
import type { UploadDefinition } from '../../../contracts/uploads.ts';
import { type UserEvent, userEvents } from '../../../contracts/users.ts';
import { grantOf, type HeldGrant, holderIdOf } from '../../../domain/access.ts';
import { isOneOf, type Projection } from '../../engine/projection.ts';

export interface PastResource {
  type: ResourceType;
  id: string;
  name: string;
  restricted: boolean;
  /** Whether it can be run or uploaded through, and whether its mail goes out. */
  isActive: boolean;
  recipients: string[];
}

export type PastGrant = Pick<
  HeldGrant,
  'accessLevel' | 'runOnly' | 'expiresAt' | 'grantedAt' | 'grantedBy' | 'reason'
>;

/** `null` stands for a deletion or a revocation. */
type Content =
  | { about: 'account'; event: UserEvent }
  | {
      about: 'resource';
      type: ResourceType;
      resourceId: string;
      fields: Partial<PastResource> | null;
    }
  | { about: 'grant'; userId: string; resourceId: string; grant: PastGrant | null };

export type Fact = Content & { at: string };

/**
 * The events that cannot change who may do what. A new event type does not compile until it is
 * either handled in `contentOf` or listed here, so the replay cannot overlook one.
 */
type NoBearingOnAccess =
  | GroupEvent['type']
  | FolderEvent['type']
  | ReviewEvent['type']
  | 'ReportHandedOver'
  | 'ReportMailFlagged'
  | 'MailAlertClosed'
  | 'InstallationCreated'
  | 'DemoSeeded'
  | 'BackupRestored'
  | 'BackupCreated'
  | 'BackupDownloaded'
  | 'BackupDeleted'
  | 'StreamsSealed'
  | 'SealCompleted'
  | 'ClockJumped'
  | 'BrandingChanged'
  | 'DataSourceAdded'
  | 'DataSourceUpdated'
  | 'DataSourceRemoved'
  | 'UserSignedIn'
  | 'UserSignedOut'
  | 'SignInFailed'
  | 'PasswordResetRequested'
  | 'UserUnlocked'
  | 'ActionRefused'
  | 'RecordingThrottled'
  | 'QueryPreviewed'
  | 'FileDownloaded'
  | 'AuditExported'
  | 'AuditVerified'
  | 'LogsCleanedUp'
  | `Execution${'Started' | 'Completed' | 'Failed' | 'Cancelled'}`
  | `Batch${'Started' | 'Finished' | 'Interrupted'}`
  | `Delivery${'Requested' | 'Claimed' | 'ResultStored' | 'Attempted' | 'RetryScheduled'}`
  | `Delivery${'Finished' | 'NoticeClosed' | 'Missed' | 'Voided'}`;

function reportFacts({ kind, definition }: ReportContent): Partial<PastResource> {
  return {
    name: definition.name,
    recipients: kind === 'auto_mail' ? recipientsOf(definition) : [],
  };
}

/** A report or an upload as it was before an edit. */
function beforeEdit<Edit extends { definition: object; before: object }>(edit: Edit): Edit {
  return { ...edit, definition: { ...edit.definition, ...edit.before } };
}

function uploadFacts({ definition }: { definition: UploadDefinition }): Partial<PastResource> {
  const { name, restricted, isActive } = definition;
  return { name, restricted, isActive };
}

function ofReport(data: ReportEvent['data'], fields: Partial<PastResource> | null): Content {
  return { about: 'resource', type: data.kind, resourceId: data.reportId, fields };
}

function ofUpload(resourceId: string, fields: Partial<PastResource> | null): Content {
  return { about: 'resource', type: 'master_upload', resourceId, fields };
}

function contentOf(event: RecordedEvent): Content | null {
  if (isOneOf(userEvents, event)) {
    return { about: 'account', event: { type: event.type, data: event.data } as UserEvent };
  }
  const { type, data } = event;
  switch (type) {
    case 'AccessGranted': {
      const {
        holderId: userId,
        resourceId,
        accessLevel,
        runOnly,
        expiresAt,
        grantedAt,
        grantedBy,
        reason,
      } = grantOf(event);
      const grant = { accessLevel, runOnly, expiresAt, grantedAt, grantedBy, reason };
      return { about: 'grant', userId, resourceId, grant };
    }
    case 'AccessRevoked':
      return { about: 'grant', userId: holderIdOf(data), resourceId: data.resourceId, grant: null };
    case 'ReportCreated':
      return ofReport(data, { ...reportFacts(data), isActive: data.isActive });
    case 'ReportUpdated':
      if (isDeepStrictEqual(reportFacts(beforeEdit(data)), reportFacts(data))) return null;
      return ofReport(data, reportFacts(data));
    case 'ReportPaused':
    case 'ReportActivated':
      return ofReport(data, { isActive: type === 'ReportActivated' });
    case 'ReportDeleted':
      return ofReport(data, null);
    case 'UploadCreated':
      return ofUpload(data.uploadId, uploadFacts(data));
    case 'UploadUpdated':
      if (isDeepStrictEqual(uploadFacts(beforeEdit(data)), uploadFacts(data))) return null;
      return ofUpload(data.uploadId, uploadFacts(data));
    case 'UploadDeleted':
      return ofUpload(data.uploadId, null);
    default:
      event.type satisfies NoBearingOnAccess;
      return null;
  }
}

/** The part of each event that bears on who could do what, under the event's position. */
export const accessFacts: Projection<Fact> = {
  name: 'accessfacts',
  version: 3,
  appendOnly: true,
  indexes: [],
  changes(event) {
    const content = contentOf(event);
    return content ? [{ id: event.position, apply: () => ({ ...content, at: event.at }) }] : [];
  },
};
