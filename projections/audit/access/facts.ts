import { isDeepStrictEqual } from 'node:util';
import type { Guarded } from '../../../contracts/access-rule.ts';
import { type AutoMailDefinition, recipientsOf } from '../../../contracts/auto-mail.ts';
import type { RecordedEvent } from '../../../contracts/events.ts';
import type { GrantEvent, ResourceType, TargetType, Terms } from '../../../contracts/grants.ts';
import type { GroupDetails } from '../../../contracts/groups.ts';
import type { ReviewEvent } from '../../../contracts/reviews.ts';
import type { ReportContent, ReportEvent } from '../../../contracts/report-events.ts';
import { isFromData } from '../../../contracts/splits.ts';
import type { UploadDefinition } from '../../../contracts/uploads.ts';
import { type UserEvent, userEvents } from '../../../contracts/users.ts';
import { grantOf, type HeldGrant, holderIdOf } from '../../../domain/access.ts';
import { termsOf } from '../../../domain/grants.ts';
import { adminsEdit } from '../../../domain/reports.ts';
import { isOneOf, type Projection } from '../../engine/projection.ts';

export interface PastResource extends Guarded {
  name: string;
  /** Whether it can be run or uploaded through, and whether its mail goes out. */
  isActive: boolean;
  /** The listed addresses. */
  recipients: string[];
  mailGroupIds: string[];
  isFromData: boolean;
  destinationIds: string[];
  /** The `from` of its parameters, sorted. Empty unless it shows each person their own rows. */
  limitedBy: string[];
}

export type PastGrant = Terms & Pick<HeldGrant, 'id' | 'grantedAt' | 'grantedBy' | 'reason'>;

/** `null` stands for a deletion or a revocation, and as a `parentId` for the top level. */
type Content =
  | { about: 'account'; event: UserEvent }
  | {
      about: 'resource';
      type: ResourceType;
      resourceId: string;
      fields: Partial<PastResource> | null;
    }
  | { about: 'group'; groupId: string; fields: Partial<GroupDetails> | null }
  | { about: 'member'; groupId: string; userId: string; isMember: boolean }
  | { about: 'folder'; folderId: string; name: string; parentId?: string | null }
  | { about: 'destination'; destinationId: string; name: string | null }
  | { about: 'place'; itemId: string; parentId: string | null }
  | {
      about: 'grant';
      holderId: string;
      type: TargetType;
      targetId: string;
      grant: PastGrant | null;
    };

export type Fact = Content & { at: string };

/**
 * The events that cannot change who may do what. A new event type does not compile until it is
 * either handled in `contentOf` or listed here, so the replay cannot overlook one.
 */
type NoBearingOnAccess =
  // Only an empty folder is deleted, and only what has been deleted is forgotten.
  | 'FolderDeleted'
  | 'ItemForgotten'
  | ReviewEvent['type']
  | `${'Report' | 'Upload'}Refiled`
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
  | `Favourite${'Added' | 'Removed'}`
  | 'DataSourceAdded'
  | 'DataSourceUpdated'
  | 'DataSourceRemoved'
  | `Calendar${'Created' | 'Updated' | 'Deleted'}`
  | 'DestinationTested'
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
  | `Delivery${'Finished' | 'NoticeClosed' | 'Missed' | 'Voided'}`
  | `Delivery${'Held' | 'Released' | 'Split' | 'DestinationAttempted'}`
  | 'SplitMailAttempted'
  | 'ReportRehearsed';

function mailFacts(definition: AutoMailDefinition): Partial<PastResource> {
  return {
    recipients: recipientsOf(definition),
    mailGroupIds: definition.mailGroupIds,
    isFromData: isFromData(definition),
    destinationIds: definition.destinations.map(({ destinationId }) => destinationId),
  };
}

function reportFacts(report: ReportContent): Partial<PastResource> {
  const { name, dataSourceId, parameters } = report.definition;
  return {
    name,
    dataSourceId,
    adminsEdit: adminsEdit(report),
    ...(report.kind === 'auto_mail' && mailFacts(report.definition)),
    limitedBy: [...new Set(parameters.flatMap(({ from }) => from ?? []))].sort(),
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

function ofGrant(data: GrantEvent['data'], grant: PastGrant | null): Content {
  const { resourceType: type, resourceId: targetId } = data;
  return { about: 'grant', holderId: holderIdOf(data), type, targetId, grant };
}

function contentOf(event: RecordedEvent): Content | null {
  if (isOneOf(userEvents, event)) {
    return { about: 'account', event: { type: event.type, data: event.data } as UserEvent };
  }
  const { type, data } = event;
  switch (type) {
    case 'AccessGranted': {
      const { id, grantedAt, grantedBy, reason } = grantOf(event);
      return ofGrant(data, { ...termsOf(data), id, grantedAt, grantedBy, reason });
    }
    case 'AccessRevoked':
      return ofGrant(data, null);
    case 'GroupCreated': {
      const { groupId, groupName: name, attributes } = data;
      return { about: 'group', groupId, fields: { name, attributes } };
    }
    case 'GroupUpdated':
      return { about: 'group', groupId: data.groupId, fields: data.after };
    case 'GroupDeleted':
      return { about: 'group', groupId: data.groupId, fields: null };
    case 'GroupJoined':
    case 'GroupLeft': {
      const { groupId, userId } = data;
      return { about: 'member', groupId, userId, isMember: type === 'GroupJoined' };
    }
    case 'FolderCreated': {
      const { folderId, name, parent } = data;
      return { about: 'folder', folderId, name, parentId: parent?.id ?? null };
    }
    case 'FolderRenamed':
      return { about: 'folder', folderId: data.folderId, name: data.name };
    case 'DestinationCreated':
    case 'DestinationUpdated':
      return { about: 'destination', destinationId: data.destinationId, name: data.name };
    case 'DestinationDeleted':
      return { about: 'destination', destinationId: data.destinationId, name: null };
    case 'ItemMoved':
      return { about: 'place', itemId: data.resourceId, parentId: data.to?.id ?? null };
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
  version: 5,
  appendOnly: true,
  indexes: [],
  changes(event) {
    const content = contentOf(event);
    return content ? [{ id: event.position, apply: () => ({ ...content, at: event.at }) }] : [];
  },
};
