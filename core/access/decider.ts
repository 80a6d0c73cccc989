import { forbidden } from '../../contracts/errors.ts';
import { userMessages } from '../../contracts/users.ts';
import type { Decider } from '../journal/journal.ts';
import {
  decideForgetResource,
  decideForgetUser,
  decideGrantAccess,
  decideRevokeAccess,
  type ForgetResource,
  type ForgetUser,
  type GrantAccess,
  type RevokeAccess,
} from './grants.ts';
import { type AccessEvent, type AccessState, evolveAccess, NO_ACCESS } from './state.ts';
import {
  type CreateUser,
  decideCreateUser,
  decideDeleteUser,
  decideUpdateUser,
  type DeleteUser,
  type UpdateUser,
} from './users.ts';

export type AccessCommand = (
  CreateUser | UpdateUser | DeleteUser | GrantAccess | RevokeAccess | ForgetResource | ForgetUser
) & {
  /** The admin who asks. One who was demoted while the request was under way is refused. */
  asAdmin?: string;
};

function decide(command: AccessCommand, state: AccessState): AccessEvent[] {
  if (command.asAdmin && !state.activeAdmins.has(command.asAdmin))
    throw forbidden(userMessages.denied);
  switch (command.type) {
    case 'CreateUser':
      return decideCreateUser(command, state);
    case 'UpdateUser':
      return decideUpdateUser(command, state);
    case 'DeleteUser':
      return decideDeleteUser(command, state);
    case 'GrantAccess':
      return decideGrantAccess(command, state);
    case 'RevokeAccess':
      return decideRevokeAccess(command, state);
    case 'ForgetResource':
      return decideForgetResource(command, state);
    case 'ForgetUser':
      return decideForgetUser(command, state);
  }
}

export const accessDecider: Decider<AccessCommand, AccessState, AccessEvent> = {
  initial: NO_ACCESS,
  decide,
  evolve: evolveAccess,
};
