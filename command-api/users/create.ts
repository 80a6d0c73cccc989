import { createdAccount, type Account, type CreateUser } from '../../core/access/users.ts';
import { isPassword, storePassword } from '../../core/accounts/passwords.ts';
import type { Core } from '../../core/core.ts';
import { type Cause, keyReused } from '../../core/journal/cause.ts';
import { discardIfRefused, VAULT } from '../../core/vault.ts';

export type NewAccount = Omit<CreateUser, 'type' | 'credentialId'> & {
  password?: string;
  asAdmin?: string;
};

export async function createAccount(
  core: Core,
  { password, ...fields }: NewAccount,
  cause: Cause,
): Promise<{ account: Account; repeated: boolean }> {
  const credentialId = password ? await storePassword(core.state, password) : null;
  const { state, events, repeated } = await discardIfRefused(core.state, credentialId, () =>
    core.access.execute({ type: 'CreateUser', credentialId, ...fields }, cause),
  );
  const [event] = events;
  if (event?.type !== 'UserCreated') throw new Error('Creating a user gave no UserCreated');
  if (repeated) {
    if (credentialId) await core.state.take(VAULT, credentialId);
    // The request's digest leaves the password out, so it is compared here.
    const first = event.data.credentialId;
    if (password ? !(await isPassword(core.state, first, password)) : first) throw keyReused();
  }
  return { account: state.accounts.get(event.data.userId) ?? createdAccount(event), repeated };
}
