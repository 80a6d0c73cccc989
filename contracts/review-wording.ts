// How the screen, the signed document and the audit trail speak of a review's items.
import { counted } from './counted.ts';
import type { TargetType } from './grants.ts';
import type { Decision, Given, ItemChange, ListedItem, NotCovered, Outcome } from './reviews.ts';

/** Writes an instant. */
type When = (instant: string) => string;

export const NO_USE = 'No use recorded';
export const WHOLE_SCOPE = 'All grants and memberships';
export const REACHES_FURTHER = 'Also gives access outside this folder';

export const DECISION_LABELS: Record<Decision, string> = { keep: 'Keep', revoke: 'Revoke' };

export const OUTCOME_LABELS: Record<Outcome, string> = {
  kept: 'Kept',
  revoked: 'Revoked',
  ended: 'Had already ended',
  expired: 'Had expired',
};

const TARGET_LABELS: Record<TargetType, string> = {
  auto_mail: 'Auto mail report',
  instant_report: 'Instant report',
  master_upload: 'Upload',
  folder: 'Folder',
  data_source: 'Data source',
};

const LEVEL_LABELS = { read: 'Read', write: 'Write', execute: 'Execute' };

export function scopeInWords(folderName: string | null): string {
  return folderName === null ? WHOLE_SCOPE : `The folder ${folderName}`;
}

/** Who holds the access: a name, and what tells it from others. */
export function whoOf(item: ListedItem): { name: string; note: string } {
  if (item.username === null) return { name: item.groupName ?? '', note: 'Group' };
  const note = item.userIsActive ? item.username : `${item.username}, inactive`;
  return { name: item.userName ?? item.username, note };
}

/** What the access is to: a name, and what kind of thing that is. */
export function whatOf(item: ListedItem): { name: string; note: string } {
  if (item.resourceType === null) return { name: item.groupName ?? '', note: 'Group' };
  return { name: item.resourceName ?? '', note: TARGET_LABELS[item.resourceType] };
}

/** As in "Execute, run only, until …". */
export function termsInWords({ accessLevel, runOnly, expiresAt }: Given, when: When): string {
  if (accessLevel === null) return 'Member';
  const parts = [
    LEVEL_LABELS[accessLevel],
    runOnly && 'run only',
    expiresAt && `until ${when(expiresAt)}`,
  ];
  return parts.filter(Boolean).join(', ');
}

export function changeInWords(change: ItemChange, when: When): string {
  if (change.kind !== 'replaced')
    return change.kind === 'expired' ? 'Has expired' : 'No longer in force';
  const by = `by ${change.grantedBy} on ${when(change.grantedAt)}`;
  if (change.accessLevel === null) return `Left, and was added again ${by}`;
  return `Given anew ${by}: ${termsInWords(change, when)}`;
}

/** As in "bob's membership of the group Finance". */
export function itemInWords(item: ListedItem): string {
  const { username, groupName, resourceType, resourceName } = item;
  if (resourceType === null) return `${username}'s membership of the group ${groupName}`;
  const target = `the ${TARGET_LABELS[resourceType].toLowerCase()} "${resourceName}"`;
  return `${username ?? `the group ${groupName}`}'s access to ${target}`;
}

/** A label and a count for each outcome. The rare ones are left out when there are none. */
export function outcomesInWords(counts: Record<Outcome, number>): [string, number][] {
  const rare = (['ended', 'expired'] as const).filter((each) => counts[each] > 0);
  const shown: Outcome[] = ['kept', 'revoked', ...rare];
  return shown.map((each) => [OUTCOME_LABELS[each], counts[each]]);
}

export function notCoveredInWords({ grants, memberships }: NotCovered): string {
  return `${counted(grants, 'grant')} and ${counted(memberships, 'membership')}`;
}
