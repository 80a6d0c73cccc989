// What signing a review does in the `access` stream.
import { forbidden } from '../contracts/errors.ts';
import { type ListedItem, reviewMessages } from '../contracts/reviews.ts';
import { type AccessEvent, accessFold, type AccessState } from './access.ts';
import type { Decider } from './decider.ts';
import { revocationOf } from './grants.ts';
import {
  changeSince,
  heldGrantOf,
  isInForce,
  markOf,
  type Names,
  targetNameOf,
} from './review-items.ts';
import type { Decided } from './review-state.ts';

export interface Revocation extends Pick<Decided, 'change' | 'reason'> {
  item: ListedItem;
}

/** Ends each access that is still exactly as it was when it was decided, and leaves any other. */
export interface CarryOut {
  signerId: string;
  reviewName: string;
  revocations: Revocation[];
  names: Names;
  at: string;
}

function endOf(item: ListedItem, reason: string, state: AccessState, names: Names): AccessEvent[] {
  if (item.type === 'grant') {
    const grant = heldGrantOf(item, state);
    if (!grant) return [];
    const resourceName = targetNameOf(grant, state, names);
    return [revocationOf(grant, state, { cause: 'revoked', resourceName, reason })];
  }
  const group = state.groups.get(item.groupId ?? '');
  const account = state.accounts.get(item.userId ?? '');
  if (!group || !account) return [];
  const edit = { groupId: group.id, groupName: group.name, version: group.version + 1, reason };
  return [{ type: 'GroupLeft', data: { ...edit, userId: account.id, username: account.username } }];
}

function decide(command: CarryOut, access: AccessState): AccessEvent[] {
  const { signerId, reviewName, revocations, names, at } = command;
  if (!access.accounts.get(signerId)?.isActive) throw forbidden(reviewMessages.reviewerSigns);
  return revocations.flatMap(({ item, change, reason }) => {
    const now = changeSince(item, { access, at });
    if (!isInForce(now) || markOf(now) !== markOf(change)) return [];
    return endOf(
      item,
      `Access review "${reviewName}"${reason ? `: ${reason}` : ''}`,
      access,
      names,
    );
  });
}

export const reviewRevocationDecider: Decider<CarryOut, AccessState, AccessEvent> = {
  ...accessFold,
  decide,
};
