import type { z } from 'zod';
import { invalid, notFound } from '../../contracts/errors.ts';
import { type grantAccess, grantMessages } from '../../contracts/grants.ts';
import { type AccessState, grantFor, grantOf, type HeldGrant } from '../../domain/access.ts';
import { type GrantCommand, grantDecider } from '../../domain/grants.ts';
import { loadResource, type Resource } from '../access/resources.ts';
import type { Caller } from '../auth/sessions.ts';
import { isoNow } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import { type Cause, causedBy } from '../journal/cause.ts';

/** A grant as it stands, under its resource's present name. */
export async function findGrant(core: Core, access: AccessState, id: string): Promise<HeldGrant> {
  const held = access.grantsById.get(id);
  if (!held) throw notFound('Grant');
  const resource = await loadResource(core, held.resourceType, held.resourceId);
  return { ...held, resourceName: resource?.name ?? held.resourceName };
}

/** Gives a user a grant, or new terms for the one that they have on the resource. */
export async function giveGrant(
  core: Core,
  caller: Caller,
  { expiresAt, reason, ...terms }: z.infer<typeof grantAccess>,
  cause: Cause,
): Promise<HeldGrant> {
  const { userId, resourceType, resourceId } = terms;
  const unknown = invalid({ resourceId: grantMessages.unknownResource });
  const resource = await loadResource(core, resourceType, resourceId);
  if (!resource) throw unknown;

  const prepare = (): GrantCommand => {
    if (resource.deleted) throw unknown;
    return {
      type: 'GrantAccess',
      ...terms,
      expiresAt: expiresAt ?? null,
      reason: reason || null,
      grantId: cause.commandId,
      resourceName: resource.name,
      at: isoNow(core.clock),
      asAdmin: caller.account.id,
    };
  };
  const { state, events, repeated } = await core.access.execute(grantDecider, prepare, cause);

  // A deletion that came in between revoked only the grants that it found.
  if (!repeated && (await loadResource(core, resourceType, resourceId))?.deleted) {
    await forgetResource(core, resource, causedBy(cause.actor));
    throw unknown;
  }
  const [event] = events;
  const held =
    event?.type === 'AccessGranted'
      ? grantOf(event)
      : grantFor(state, userId, resourceType, resourceId);
  if (!held) throw notFound('Grant');
  return { ...held, resourceName: resource.name };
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

/** Revokes the grants on a resource that has been deleted. */
export async function forgetResource(
  { access }: Pick<Core, 'access'>,
  { type: resourceType, id: resourceId, name: resourceName }: Resource,
  cause: Cause,
): Promise<void> {
  await access.execute(
    grantDecider,
    { type: 'ForgetResource', resourceType, resourceId, resourceName },
    cause,
  );
}
