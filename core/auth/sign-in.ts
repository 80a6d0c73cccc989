import { authMessages } from '../../contracts/auth.ts';
import { Refusal } from '../../contracts/errors.ts';
import { accountBy } from '../../domain/access.ts';
import { type Account, actorOf } from '../../domain/accounts.ts';
import { recordActivity, recordBounded } from '../activity.ts';
import { isoNow } from '../clock/clock.ts';
import type { Core } from '../core.ts';
import type { Cause } from '../journal/cause.ts';
import { checkPassword, type Guess } from './check-password.ts';
import { type Caller, closeSession, openSession } from './sessions.ts';

export async function signIn(
  core: Core,
  guess: Guess,
  cause: Cause,
): Promise<{ account: Account; at: string; token: string }> {
  const account = accountBy(await core.access.current(), 'usernames', guess.username);

  const { right, refusalOfOthers } = await checkPassword(core, guess, account);

  if (!account?.isActive || !right) {
    const known = account ? { userId: account.id, username: account.username } : null;
    const data = { account: known, cause: right ? 'inactive' : 'wrong_credentials' } as const;
    await recordBounded(core, { type: 'SignInFailed', data }, known, cause);
    if (!right)
      throw refusalOfOthers ?? new Refusal(401, 'wrong_credentials', authMessages.wrongCredentials);
    if (account?.awaitsApproval)
      throw new Refusal(403, 'awaits_approval', authMessages.awaitsApproval);
    throw new Refusal(403, 'deactivated', authMessages.deactivated);
  }

  const at = isoNow(core.clock);
  Object.assign(cause, { actor: actorOf(account), at });
  await recordActivity(
    core,
    { type: 'UserSignedIn', data: { userId: account.id, username: account.username } },
    cause,
  );
  return { account, at, token: await openSession(core, account) };
}

export async function signOut(
  core: Core,
  { account, sessionKey }: Caller,
  cause: Cause,
): Promise<void> {
  await closeSession(core, sessionKey);
  const data = { userId: account.id, username: account.username };
  await recordActivity(core, { type: 'UserSignedOut', data }, cause);
}
