import { recipientsOf } from '../../../contracts/auto-mail.ts';
import type { RecordedEvent } from '../../../contracts/events.ts';
import type { ResourceType } from '../../../contracts/grants.ts';
import type { ReportEvent } from '../../../contracts/report-events.ts';
import { type UserEvent, userEvents } from '../../../contracts/users.ts';
import { grantOf, type HeldGrant } from '../../../core/access/grants.ts';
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
  'accessLevel' | 'expiresAt' | 'grantedAt' | 'grantedBy' | 'reason'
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

const TELLING_FIELDS = ['name', 'restricted', 'isActive', 'mailTo', 'mailCc', 'mailBcc'];

function tells(before: object): boolean {
  return TELLING_FIELDS.some((field) => field in before);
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
      const { userId, resourceId, accessLevel, expiresAt, grantedAt, grantedBy, reason } =
        grantOf(event);
      const grant = { accessLevel, expiresAt, grantedAt, grantedBy, reason };
      return { about: 'grant', userId, resourceId, grant };
    }
    case 'AccessRevoked':
      return { about: 'grant', userId: data.userId, resourceId: data.resourceId, grant: null };
    case 'ReportCreated':
    case 'ReportUpdated': {
      if ('before' in data && !tells(data.before)) return null;
      const { definition } = data;
      const recipients = 'mailTo' in definition ? recipientsOf(definition) : [];
      const fields = { name: definition.name, recipients };
      return ofReport(data, 'isActive' in data ? { ...fields, isActive: data.isActive } : fields);
    }
    case 'ReportPaused':
    case 'ReportActivated':
      return ofReport(data, { isActive: type === 'ReportActivated' });
    case 'ReportDeleted':
      return ofReport(data, null);
    case 'UploadCreated':
    case 'UploadUpdated': {
      if ('before' in data && !tells(data.before)) return null;
      const { name, restricted, isActive } = data.definition;
      return ofUpload(data.uploadId, { name, restricted, isActive });
    }
    case 'UploadDeleted':
      return ofUpload(data.uploadId, null);
    default:
      return null;
  }
}

/** The part of each event that bears on who could do what, under the event's position. */
export const accessFacts: Projection<Fact> = {
  name: 'accessfacts',
  version: 2,
  appendOnly: true,
  indexes: [],
  changes(event) {
    const content = contentOf(event);
    return content ? [{ id: event.position, apply: () => ({ ...content, at: event.at }) }] : [];
  },
};
