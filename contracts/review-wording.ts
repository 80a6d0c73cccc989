// How the screen, the signed document and the audit trail speak of a review's items.
import { counted } from './counted.ts';
import { type GrantRole, grantRoleOf } from './grant-roles.ts';
import type { TargetType } from './grants.ts';
import type { Decision, Given, ListedItem, NotCovered, Outcome } from './reviews.ts';

/** Writes an instant. */
type When = (instant: string) => string;

export const NO_USE = 'No use recorded';
export const WHOLE_SCOPE = 'All grants and memberships';
export const REACHES_FURTHER = 'Also gives access outside this folder';
export const OTHER_ACCESS_STAYS =
  'Revoking an item ends only that grant or membership. Its holder keeps the same access if they ' +
  'have it another way, such as through a group, a folder or the admin role.';

export const GONE_LABELS = { ended: 'No longer in force', expired: 'Has expired' };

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

const MEMBER: GrantRole = {
  name: 'Member',
  allows: "All that the group's grants and attributes give",
  givesSql: false,
};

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

/** An item with the terms that its decision is about. */
export function asDecided(item: ListedItem, newTerms: Given | null): ListedItem {
  return { ...item, ...newTerms };
}

export function roleIn({ resourceType, accessLevel, runOnly }: ListedItem): GrantRole {
  if (resourceType === null || accessLevel === null) return MEMBER;
  return grantRoleOf(resourceType, { accessLevel, runOnly });
}

/** As in "Can run, until …". */
export function termsInWords(item: ListedItem, when: When): string {
  const { name } = roleIn(item);
  return item.expiresAt ? `${name}, until ${when(item.expiresAt)}` : name;
}

/** For an item that has new terms: what it was when it was listed. */
export function earlierTermsInWords(item: ListedItem, when: When): string {
  const by = `by ${item.grantedBy} on ${when(item.grantedAt)}`;
  if (item.type === 'membership') return `Left and rejoined during the review. Before: added ${by}`;
  return `Given anew during the review. Before: ${termsInWords(item, when)}, ${by}`;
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
