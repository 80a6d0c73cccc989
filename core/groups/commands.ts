import type { z } from 'zod';
import type { createGroup } from '../../contracts/groups.ts';
import {
  existingGroup,
  type GroupCommand,
  groupDecider,
  type UpdateGroup,
} from '../../domain/groups.ts';
import type { Group } from '../../domain/organisation.ts';
import type { Caller } from '../auth/sessions.ts';
import type { Core } from '../core.ts';
import type { Cause } from '../journal/cause.ts';

async function execute(
  { access }: Core,
  caller: Caller,
  command: GroupCommand,
  cause: Cause,
): Promise<Group> {
  const asked = { ...command, asAdmin: caller.account.id };
  const { state } = await access.execute(groupDecider, asked, cause);
  return existingGroup(command.type === 'DeleteGroup' ? caller.access : state, command.groupId);
}

export function addGroup(
  core: Core,
  caller: Caller,
  fields: z.infer<typeof createGroup>,
  cause: Cause,
): Promise<Group> {
  return execute(core, caller, { type: 'CreateGroup', groupId: cause.commandId, ...fields }, cause);
}

export function editGroup(
  core: Core,
  caller: Caller,
  edit: Omit<UpdateGroup, 'type'>,
  cause: Cause,
): Promise<Group> {
  return execute(core, caller, { type: 'UpdateGroup', ...edit }, cause);
}

/** Gives the group as it was. Its grants are revoked. */
export function deleteGroup(
  core: Core,
  caller: Caller,
  deletion: { groupId: string; reason?: string },
  cause: Cause,
): Promise<Group> {
  return execute(core, caller, { type: 'DeleteGroup', ...deletion }, cause);
}
