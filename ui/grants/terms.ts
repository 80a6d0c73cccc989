// What a grant's terms come to on each type of resource. The rule is in contracts/access-rule.ts.
import type { Grant, TargetType, Terms } from '../../contracts/grants.ts';
import { formatDateTime } from '../components/format.ts';

export type Level = Pick<Terms, 'accessLevel' | 'runOnly'>;
type LevelOn = Level & { resourceType: TargetType };

export function isReport(type: TargetType): boolean {
  return type === 'auto_mail' || type === 'instant_report';
}

/** On a folder, `execute` never edits, whatever the grant says. */
export function isRunOnly({ resourceType, accessLevel, runOnly }: LevelOn): boolean {
  if (accessLevel !== 'execute') return false;
  return resourceType === 'folder' || (isReport(resourceType) && runOnly);
}

/** Whether the grant lets its holder edit a report, alone or as one half of being an author. */
export function givesEditing(grant: LevelOn): boolean {
  if (grant.resourceType === 'data_source') return true;
  if (grant.resourceType === 'master_upload') return false;
  return grant.accessLevel !== 'read' && !isRunOnly(grant);
}

/** With a user's address, since two people may have one name. */
export function holderName({ groupName, userName, userEmail }: Grant): string {
  if (groupName !== null) return `${groupName} (group)`;
  return userEmail ? `${userName} (${userEmail})` : (userName ?? '');
}

/** `write` on a folder, which is one half of being an author. */
export function isAuthorGrant({ resourceType, accessLevel }: LevelOn): boolean {
  return resourceType === 'folder' && accessLevel === 'write';
}

/** As in "run-only access". */
export function accessInWords(grant: LevelOn): string {
  return `${isRunOnly(grant) ? 'run-only' : grant.accessLevel} access`;
}

export function expiryInWords({ expiresAt, expired }: Grant): string | null {
  return expiresAt && `${expired ? 'Expired' : 'Until'} ${formatDateTime(expiresAt)}`;
}

const REPORT_NOTE =
  'Read views, write also edits, and execute also runs. Execute includes write unless it is run ' +
  'only. Whoever may edit a report may change its SQL, and with that read any table of its data ' +
  'source. Lock the report to prevent this.';

export const LEVEL_NOTES: Record<TargetType, string> = {
  auto_mail: REPORT_NOTE,
  instant_report: REPORT_NOTE,
  master_upload:
    'Everyone but auditors may upload, unless the configuration is restricted. Then read shows ' +
    'it, and execute allows uploading. Only administrators edit it.',
  folder:
    'Read shows everything in the folder and below it. Execute also runs its reports and uploads ' +
    'files, and never edits. Write gives no more than read, unless its holder also has a grant on ' +
    'a data source. Then they are an author, who creates, edits, runs and deletes reports on that source.',
  data_source:
    'Together with write on a folder, this lets its holder write SQL on the data source, and so ' +
    'read all of it. Alone it gives nothing.',
};
