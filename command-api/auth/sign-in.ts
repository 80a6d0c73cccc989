import type { z } from 'zod';
import { authMessages, type login, type Session } from '../../contracts/auth.ts';
import { Refusal } from '../../contracts/errors.ts';
import { accountBy } from '../../core/access/state.ts';
import { actorOf } from '../../core/access/users.ts';
import { openSession } from '../../core/accounts/sessions.ts';
import { recordActivity, recordBounded } from '../../core/activity.ts';
import { isoNow } from '../../core/clock/clock.ts';
import type { PublicRequest } from '../http/route.ts';
import { presentUser } from '../users/present.ts';
import { checkPassword } from './check-password.ts';

export async function signIn({
  api,
  ctx,
  body,
  cause,
}: PublicRequest<z.infer<typeof login>, unknown>): Promise<Session> {
  const account = accountBy(await api.access.current(), 'usernames', body.username);
  const guess = { ...body, address: ctx.ip };
  const { right, refusalOfOthers } = await checkPassword(api, guess, account);

  if (!account?.isActive || !right) {
    const known = account ? { userId: account.id, username: account.username } : null;
    const data = { account: known, cause: right ? 'inactive' : 'wrong_credentials' } as const;
    await recordBounded(api, { type: 'SignInFailed', data }, known, cause);
    if (!right)
      throw refusalOfOthers ?? new Refusal(401, 'wrong_credentials', authMessages.wrongCredentials);
    if (account?.awaitsApproval)
      throw new Refusal(403, 'awaits_approval', authMessages.awaitsApproval);
    throw new Refusal(403, 'deactivated', authMessages.deactivated);
  }

  const at = isoNow(api.clock);
  Object.assign(cause, { actor: actorOf(account), at });
  await recordActivity(
    api,
    { type: 'UserSignedIn', data: { userId: account.id, username: account.username } },
    cause,
  );
  return { user: presentUser(account, at), token: await openSession(api, account) };
}
