// What signing a review does in the `access` stream.
import { forbidden } from '../contracts/errors.ts';
import { type ListedItem, reviewMessages } from '../contracts/reviews.ts';
import { type AccessEvent, accessFold, type AccessState } from './access.ts';
import type { Decider } from './decider.ts';
import { revocationOf } from './grants.ts';
import { changeSince, heldGrantOf, isInForce, markOf } from './review-items.ts';
import type { Decided } from './review-state.ts';

export interface Revocation extends Pick<Decided, 'change' | 'reason'> {
  item: ListedItem;
}

/** Ends each access that is still exactly as it was when it was decided, and leaves any other. */
export interface CarryOut {
  signerId: string;
  reviewName: string;
  revocations: Revocation[];
  at: string;
}

function endOf(item: ListedItem, reason: string, state: AccessState): AccessEvent[] {
  if (item.type === 'grant') {
    const grant = heldGrantOf(item, state);
    const why = { cause: 'revoked', resourceName: item.resourceName ?? undefined, reason } as const;
    return grant ? [revocationOf(grant, state, why)] : [];
  }
  const group = state.groups.get(item.groupId ?? '');
  const account = state.accounts.get(item.userId ?? '');
  if (!group || !account) return [];
  const edit = { groupId: group.id, groupName: group.name, version: group.version + 1, reason };
  return [{ type: 'GroupLeft', data: { ...edit, userId: account.id, username: account.username } }];
}

function decide(command: CarryOut, access: AccessState): AccessEvent[] {
  const { signerId, reviewName, revocations, at } = command;
  if (!access.accounts.get(signerId)?.isActive) throw forbidden(reviewMessages.reviewerSigns);
  return revocations.flatMap(({ item, change, reason }) => {
    const now = changeSince(item, { access, at });
    if (!isInForce(now) || markOf(now) !== markOf(change)) return [];
    return endOf(item, `Access review "${reviewName}"${reason ? `: ${reason}` : ''}`, access);
  });
}

export const reviewRevocationDecider: Decider<CarryOut, AccessState, AccessEvent> = {
  ...accessFold,
  decide,
};
