import { Refusal } from '../../contracts/errors.ts';
import { userDecider } from '../../domain/users.ts';
import { storePassword } from '../auth/passwords.ts';
import { issueResetLink } from '../auth/reset-links.ts';
import type { Core } from '../core.ts';
import { causedBy } from '../journal/cause.ts';

export interface FirstAdmin {
  username: string;
  email: string;
  password?: string;
}

/** Makes the first admin when there is no user. Gives a link to set their password while they have none. */
export async function ensureFirstAdmin(
  core: Core,
  { username, email, password }: FirstAdmin,
): Promise<string | null> {
  if ((await core.access.current()).usersEverCreated === 0) {
    const credentialId = password ? await storePassword(core.state, password) : null;
    const profile = {
      username,
      email,
      firstName: 'Admin',
      lastName: 'User',
      role: 'admin',
      isAuditor: false,
      attributes: {},
    } as const;
    await core.access
      .execute(
        userDecider,
        { type: 'CreateUser', profile, isActive: true, credentialId, via: 'setup' },
        causedBy(),
      )
      .catch((error: unknown) => {
        // Another server, started at the same time, made the account.
        if (!(error instanceof Refusal && error.body.code === 'duplicate')) throw error;
      });
  }
  const { accounts, activeAdmins } = await core.access.current();
  const admin = activeAdmins.size === 1 ? accounts.get(activeAdmins.first('')) : undefined;
  return admin?.credentialId === null ? issueResetLink(core, admin) : null;
}
