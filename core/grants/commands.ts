import type { z } from 'zod';
import { invalid, notFound } from '../../contracts/errors.ts';
import {
  type grantAccess,
  grantMessages,
  type Offer,
  type shareAccess,
  type Target,
} from '../../contracts/grants.ts';
import { type AccessState, grantFor, grantOf, type HeldGrant } from '../../domain/access.ts';
import { type GrantCommand, grantDecider, type Holder } from '../../domain/grants.ts';
import { loadTarget } from '../access/resources.ts';
import type { Caller } from '../auth/sessions.ts';
import { isoNow } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import { type Cause, causedBy, derivedId } from '../journal/cause.ts';

/** A grant as it stands, under its resource's present name. */
export async function findGrant(core: Core, access: AccessState, id: string): Promise<HeldGrant> {
  const held = access.grantsById.get(id);
  if (!held) throw notFound('Grant');
  const target = await loadTarget(core, access, held);
  return { ...held, resourceName: target?.name ?? held.resourceName };
}

/** Gives each holder a grant, or new terms for the one that they have on the resource. */
async function giveGrants(
  core: Core,
  caller: Caller,
  holders: Holder[],
  offer: Offer,
  cause: Cause,
): Promise<HeldGrant[]> {
  const { resourceType, resourceId, accessLevel } = offer;
  const unknown = invalid({ resourceId: grantMessages.unknownResource });
  const target = await loadTarget(core, caller.access, offer);

  const prepare = (): GrantCommand => {
    if (!target || target.deleted) throw unknown;
    return {
      type: 'GrantAccess',
      holders,
      resourceType,
      resourceId,
      resourceName: target.name,
      accessLevel,
      runOnly: offer.runOnly ?? false,
      expiresAt: offer.expiresAt ?? null,
      reason: offer.reason || null,
      at: isoNow(core.clock),
      asAdmin: caller.account.id,
    };
  };
  const { state, events, repeated } = await core.access.execute(grantDecider, prepare, cause);

  // A deletion that came in between revoked only the grants that it found.
  if (!repeated && (await loadTarget(core, state, offer))?.deleted) {
    await forgetResource(core, { ...offer, resourceName: target?.name }, causedBy(cause.actor));
    throw unknown;
  }
  const given = events.flatMap((event) => (event.type === 'AccessGranted' ? grantOf(event) : []));
  return holders.flatMap(({ id }) => {
    const held =
      given.find(({ holderId }) => holderId === id) ??
      grantFor(state, id, resourceType, resourceId);
    return held ? { ...held, resourceName: target?.name ?? held.resourceName } : [];
  });
}

export async function giveGrant(
  core: Core,
  caller: Caller,
  { userId, groupId, ...offer }: z.infer<typeof grantAccess>,
  cause: Cause,
): Promise<HeldGrant> {
  const grantId = cause.commandId;
  const holder: Holder = groupId
    ? { type: 'group', id: groupId, grantId, field: 'groupId' }
    : { type: 'user', id: userId ?? '', grantId, field: 'userId' };
  const [held] = await giveGrants(core, caller, [holder], offer, cause);
  if (!held) throw notFound('Grant');
  return held;
}

export function share(
  core: Core,
  caller: Caller,
  { userIds, groupIds, ...offer }: z.infer<typeof shareAccess>,
  cause: Cause,
): Promise<HeldGrant[]> {
  const holdersOf = (type: Holder['type'], ids: string[]): Holder[] =>
    [...new Set(ids)].map((id) => {
      return { type, id, grantId: derivedId(cause.commandId, id), field: `${type}Ids` };
    });
  const holders = [...holdersOf('group', groupIds), ...holdersOf('user', userIds)];
  return giveGrants(core, caller, holders, offer, cause);
}

export async function revokeGrant(
  core: Core,
  caller: Caller,
  { id, reason }: { id: string; reason?: string },
  cause: Cause,
): Promise<HeldGrant> {
  const grant = await findGrant(core, caller.access, id);
  const { resourceName } = grant;
  const command = { type: 'RevokeAccess', grantId: id, resourceName, reason } as const;
  await core.access.execute(grantDecider, { ...command, asAdmin: caller.account.id }, cause);
  return grant;
}

/** Revokes the grants on something that has been deleted, and takes it out of its folder. */
export async function forgetResource(
  { access }: Pick<Core, 'access'>,
  { resourceType, resourceId, resourceName }: Target & { resourceName?: string },
  cause: Cause,
): Promise<void> {
  const command = { type: 'ForgetResource', resourceType, resourceId, resourceName } as const;
  await access.execute(grantDecider, command, cause);
}
