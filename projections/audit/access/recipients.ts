// Whom a mail report went to: the listed addresses, and the active members of its groups.
import type { OtherAudience } from '../../../contracts/audit.ts';
import { identityKey } from '../../../contracts/users.ts';
import type { Account } from '../../../domain/accounts.ts';
import type { PastResource } from './facts.ts';
import type { Holding } from './holding.ts';
import type { Past } from './past.ts';
import { entryIn } from './timeline.ts';
import type { World } from './world.ts';

/** An address gets one mail and has one row, in however many ways it is reached. */
export interface Recipients {
  /** The listed addresses, and then the members. */
  all(reportId: string): Holding[];
  /** The members whose address is not listed as well. */
  unlisted(reportId: string): Holding[];
  /** As many as `all` has, without making them. */
  count(reportId: string): number;
}

/** By `addressKey`. */
type Members = Map<string, Account>;

/** As a delivery tells addresses apart. */
export function addressKey(address: string): string {
  return address.toLowerCase();
}

/** The reports that ever went to one of these groups. */
export function mailedToGroups({ groupMailings }: Past, groupIds: string[]): string[] {
  return groupIds.flatMap((id) => [...(groupMailings.get(id) ?? [])]);
}

/** Mail still goes to a listed address of an inactive or deleted account, which then stands alone. */
function ownerOf(world: World, address: string): Account | null {
  const key = identityKey(address);
  const owners = [...(world.past.owners.get(key) ?? [])].map((id) => world.account(id));
  return owners.find((each) => each?.isActive && identityKey(each.email) === key) ?? null;
}

function activeMembers(world: World, groupId: string, userIds?: string[]): Members {
  const members: Members = new Map();
  if (!world.group(groupId)) return members;
  for (const id of userIds ?? world.past.members.get(groupId) ?? []) {
    const account = world.isListedIn(id, groupId) ? world.account(id) : null;
    if (account?.isActive) members.set(addressKey(account.email), account);
  }
  return members;
}

/** With `userIds`, nobody else counts as a member, which saves a pass over each group. */
export function recipientsIn(world: World, userIds?: string[]): Recipients {
  const known = new Map<string, Members>();
  const membersOf = (groupId: string): Members =>
    entryIn(known, groupId, () => activeMembers(world, groupId, userIds));

  function holdingOf(resource: PastResource, address: string, member?: Account): Holding {
    const key = addressKey(address);
    const groupIds = resource.mailGroupIds.filter((id) => membersOf(id).has(key));
    return {
      world,
      account: member ?? ownerOf(world, address),
      address,
      resource,
      level: 'read',
      runOnly: false,
      via: 'recipient',
      paths: [],
      mail: { isListed: !member, groupIds },
    };
  }

  function unlisted(reportId: string): Holding[] {
    const report = world.resource(reportId);
    if (!report?.isActive || report.mailGroupIds.length === 0) return [];
    const members: Members = new Map(report.mailGroupIds.flatMap((id) => [...membersOf(id)]));
    for (const address of report.recipients) members.delete(addressKey(address));
    return [...members.values()].map((member) => holdingOf(report, member.email, member));
  }

  function all(reportId: string): Holding[] {
    const report = world.resource(reportId);
    if (!report?.isActive) return [];
    const listed = report.recipients.map((address) => holdingOf(report, address));
    return [...listed, ...unlisted(reportId)];
  }

  function count(reportId: string): number {
    const report = world.resource(reportId);
    if (!report?.isActive) return 0;
    if (report.mailGroupIds.length === 0) return report.recipients.length;
    const groups = report.mailGroupIds.map(membersOf).sort((a, b) => b.size - a.size);
    const largest = groups.shift() as Members;
    const others = report.recipients
      .map(addressKey)
      .concat(...groups.map((members) => [...members.keys()]));
    return largest.size + new Set(others.filter((key) => !largest.has(key))).size;
  }

  return { all, unlisted, count };
}

/** Where these reports went that no row can show. A deleted destination got nothing. */
export function otherAudiencesIn(world: World, reportIds: string[]): OtherAudience[] {
  return [...new Set(reportIds)].flatMap((resourceId) => {
    const report = world.resource(resourceId);
    if (!report?.isActive) return [];
    const { name: resourceName, isFromData: fromData, destinationIds } = report;
    const destinations = destinationIds.flatMap((id) => {
      const name = world.destinationName(id);
      return name === null ? [] : { id, name };
    });
    if (!fromData && destinations.length === 0) return [];
    return { resourceId, resourceName, fromData, destinations };
  });
}
