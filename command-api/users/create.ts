import { createdAccount, type Account, type CreateUser } from '../../core/access/users.ts';
import { executeWithPassword } from '../../core/accounts/set-password.ts';
import type { Core } from '../../core/core.ts';
import type { Cause } from '../../core/journal/cause.ts';

export type NewAccount = Omit<CreateUser, 'type' | 'credentialId'> & {
  password?: string;
  asAdmin?: string;
};

export async function createAccount(
  core: Core,
  { password, ...fields }: NewAccount,
  cause: Cause,
): Promise<{ account: Account; repeated: boolean }> {
  const { state, events, repeated } = await executeWithPassword(
    core,
    password,
    (credentialId) => ({ type: 'CreateUser', credentialId, ...fields }),
    cause,
  );
  const [event] = events;
  if (event?.type !== 'UserCreated') throw new Error('Creating a user gave no UserCreated');
  return { account: state.accounts.get(event.data.userId) ?? createdAccount(event), repeated };
}
