import { foldersAbove } from '../../../contracts/access-rule.ts';
import type { AccessLevel, ResourceType } from '../../../contracts/grants.ts';
import { fullName } from '../../../contracts/users.ts';
import type { Account } from '../../../domain/accounts.ts';
import { folded, wordsOf } from '../../../contracts/search.ts';
import type { Holding } from './holding.ts';
import type { World } from './world.ts';

export interface HoldingFilter {
  userId?: string[];
  resourceId?: string[];
  resourceType?: ResourceType[];
  /** One of its paths went through this group, or the mail did. */
  groupId?: string[];
  /** The resource lay in this folder, or below it. */
  folderId?: string[];
  via?: Holding['via'][];
  accessLevel?: AccessLevel[];
  q?: string;
}

export function textOf(account: Account): string {
  return folded(fullName(account), account.username, account.email, account.id);
}

function wholeText({ world, account, address, resource, paths, mail }: Holding): string {
  const names = paths.flatMap(({ groupId, folderId }) => [
    groupId && world.group(groupId)?.name,
    folderId && world.folderName(folderId),
  ]);
  const mailGroups = mail?.groupIds.map((id) => world.group(id)?.name) ?? [];
  return folded(account && textOf(account), address, resource.name, ...names, ...mailGroups);
}

function allows(wanted: string[] | undefined, value: string | null | undefined): boolean {
  return !wanted || (typeof value === 'string' && wanted.includes(value));
}

/**
 * Tests a holding. For a change it is also given the one before, whose paths, folder and names
 * count too. The people and the resources have been chosen by id already.
 */
export function matcher(
  filter: HoldingFilter,
): (holding: Holding, before?: Holding | null) => boolean {
  const { resourceType, groupId, folderId, via, accessLevel } = filter;
  const words = wordsOf(filter.q);
  const isThroughGroup = ({ paths, mail }: Holding): boolean =>
    mail
      ? mail.groupIds.some((id) => allows(groupId, id))
      : paths.some((path) => allows(groupId, path.groupId));
  const hasWords = (sides: Holding[]): boolean => {
    const text = sides.map(wholeText).join('\n');
    return words.every((word) => text.includes(word));
  };
  return (holding, before) => {
    const sides = before ? [holding, before] : [holding];
    return (
      allows(via, holding.via) &&
      allows(accessLevel, holding.level) &&
      allows(resourceType, holding.resource.type) &&
      (!groupId || sides.some(isThroughGroup)) &&
      (!folderId || sides.some(({ world, resource }) => liesIn(world, resource.id, folderId))) &&
      (words.length === 0 || hasWords(sides))
    );
  };
}

function liesIn(world: World, id: string, folderIds: string[]): boolean {
  return foldersAbove(world, id).some((folderId) => folderIds.includes(folderId));
}

/** For a recipient, whose account follows from the address. */
export function isOfUser({ userId }: HoldingFilter, { account }: Holding): boolean {
  return allows(userId, account?.id);
}

/** What the filter can tell people apart by, and resources, beyond what the rule does. */
export interface Marks {
  ofAccount(account: Account | null): string;
  ofName(name: string): string;
  ofResource(world: World, id: string): string;
}

export function marksOf({ q, folderId }: HoldingFilter): Marks {
  const words = wordsOf(q);
  const wordsIn = (text: string): string => words.map((word) => text.includes(word)).join();
  const ofName = (name = ''): string => (words.length > 0 ? wordsIn(folded(name)) : '');
  return {
    ofAccount: (account) => (account && words.length > 0 ? wordsIn(textOf(account)) : ''),
    ofName,
    ofResource: (world, id) =>
      ofName(world.resource(id)?.name) + (folderId ? liesIn(world, id, folderId) : ''),
  };
}
