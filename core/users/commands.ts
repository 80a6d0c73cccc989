import type { z } from 'zod';
import type { register } from '../../contracts/auth.ts';
import type { createUser, updateUser } from '../../contracts/users.ts';
import { existingAccount } from '../../domain/access.ts';
import { type Account, createdAccount } from '../../domain/accounts.ts';
import { type CreateUser, type UserCommand, userDecider } from '../../domain/users.ts';
import { recordActivity } from '../activity.ts';
import { queueLinkMail } from '../auth/link-mails.ts';
import { liftLockout } from '../auth/lockouts.ts';
import { type Caller, keepSession } from '../auth/sessions.ts';
import { executeWithPassword } from '../auth/set-password.ts';
import type { Core } from '../core.ts';
import type { Cause } from '../journal/cause.ts';
import { onlyOnce } from '../journal/only-once.ts';
import { eraseIfReplaced } from '../vault/erase.ts';

type NewAccount = Omit<CreateUser, 'type' | 'credentialId'> & {
  password?: string;
  asAdmin?: string;
};

async function createAccount(
  core: Core,
  { password, ...fields }: NewAccount,
  cause: Cause,
): Promise<Account> {
  const commandFor = (credentialId: string | null): UserCommand => ({
    type: 'CreateUser',
    credentialId,
    ...fields,
  });
  const { state, events } = await executeWithPassword(core, { password, commandFor }, cause);
  const [event] = events;
  if (event?.type !== 'UserCreated') throw new Error('Creating a user gave no UserCreated');
  // A repeat may come after the account was deleted.
  return state.accounts.get(event.data.userId) ?? createdAccount(event);
}

export function addUser(
  core: Core,
  caller: Caller,
  { password, isActive, ...profile }: z.infer<typeof createUser>,
  cause: Cause,
): Promise<Account> {
  const asAdmin = caller.account.id;
  return createAccount(core, { profile, isActive, password, via: 'admin', asAdmin }, cause);
}

/** Whoever registers without a password is mailed a link to set one. */
export async function registerUser(
  core: Core,
  { password, ...identity }: z.infer<typeof register>,
  cause: Cause,
): Promise<Account> {
  const profile = { ...identity, role: 'user', isAuditor: false, attributes: {} } as const;
  const isActive = core.config.registration === 'open';
  const account = await createAccount(
    core,
    { profile, isActive, password, via: 'registration' },
    cause,
  );
  if (!account.credentialId) await onlyOnce(core, cause, () => queueLinkMail(core, account));
  return account;
}

export async function editUser(
  core: Core,
  caller: Caller,
  {
    userId,
    password,
    isActive,
    version,
    reason,
    ...profile
  }: z.infer<typeof updateUser> & { userId: string },
  cause: Cause,
): Promise<Account> {
  const edit = { userId, profile, isActive, version, reason, asAdmin: caller.account.id };
  const commandFor = (credentialId: string | null): UserCommand => ({
    type: 'UpdateUser',
    ...edit,
    password: credentialId ? { credentialId, via: 'admin' } : undefined,
  });
  const { state } = await executeWithPassword(core, { password, commandFor }, cause);
  const account = existingAccount(state, userId);
  // A new password ends every sign-in but the one that set it.
  if (password && account.isActive && userId === caller.account.id)
    await keepSession(core, caller.sessionKey, account);
  return account;
}

interface Target {
  account: Account;
  reason?: string;
}

export async function deleteUser(
  core: Core,
  caller: Caller,
  { account, reason }: Target,
  cause: Cause,
): Promise<void> {
  const by = caller.account.id;
  const command = {
    type: 'DeleteUser',
    userId: account.id,
    byUserId: by,
    asAdmin: by,
    reason,
  } as const;
  await core.access.execute(userDecider, command, cause);
  await eraseIfReplaced(core, account.credentialId, null);
}

export async function unlockUser(
  core: Core,
  { account, reason }: Target,
  cause: Cause,
): Promise<void> {
  const data = { userId: account.id, username: account.username, reason };
  await onlyOnce(core, cause, async () => {
    await recordActivity(core, { type: 'UserUnlocked', data }, cause);
    await liftLockout(core, account.id);
  });
}

export async function mailResetLink(core: Core, account: Account, cause: Cause): Promise<void> {
  const data = { userId: account.id, username: account.username };
  await onlyOnce(core, cause, async () => {
    await recordActivity(core, { type: 'PasswordResetRequested', data }, cause);
    await queueLinkMail(core, account);
  });
}
