import { authMessages } from '../../contracts/auth.ts';
import { invalid } from '../../contracts/errors.ts';
import { identityKey } from '../../contracts/users.ts';
import { accountBy, existingAccount } from '../../domain/access.ts';
import { type Account, actorOf } from '../../domain/accounts.ts';
import type { UserCommand } from '../../domain/users.ts';
import { recordBounded } from '../activity.ts';
import type { Core } from '../core.ts';
import { type Cause, causedBy, keyReused } from '../journal/cause.ts';
import { onlyOnce } from '../journal/only-once.ts';
import { checkPassword } from './check-password.ts';
import { queueLinkMail } from './link-mails.ts';
import { checkResetLink, holdResetLink } from './reset-links.ts';
import { type Caller, keepSession } from './sessions.ts';
import { executeWithPassword } from './set-password.ts';
import { spendAttempt } from './throttle.ts';

function settingOwn(
  { id: userId, signInEpoch }: Account,
  credentialId: string | null,
  via: 'self' | 'reset',
): UserCommand {
  const password = credentialId ? { credentialId, via } : undefined;
  return { type: 'UpdateUser', userId, signInEpoch, password };
}

async function mailLinkIfKnown(core: Core, email: string, { actor }: Cause): Promise<void> {
  const found = accountBy(await core.access.current(), 'emails', email);
  const account = found?.isActive || found?.awaitsApproval ? found : null;
  await queueLinkMail(core, account);
  if (!account) return;
  const data = { userId: account.id, username: account.username };
  // Not awaited, so that the answer's time does not tell whether the address is known.
  core.tasks.run('Recording a reset request', () =>
    recordBounded(core, { type: 'PasswordResetRequested', data }, data, causedBy(actor)),
  );
}

/** Does the same work whether or not an account has the address, so that nobody learns which. */
export async function requestResetLink(core: Core, email: string, cause: Cause): Promise<void> {
  await onlyOnce(core, cause, async () => {
    const most = core.config.limits.maxResetMails;
    await spendAttempt(core, { what: 'reset mails', most, key: [identityKey(email)] });
    await mailLinkIfKnown(core, email, cause);
  });
}

/** Sets a password with a mailed link, which works once. */
export async function resetOwnPassword(
  core: Core,
  { token, password }: { token: string; password: string },
  cause: Cause,
): Promise<void> {
  let account: Account;
  let release: ((wasUsed: boolean) => Promise<void>) | undefined;
  async function authorise(): Promise<void> {
    release = await holdResetLink(core, token);
    account = await checkResetLink(core, token);
    cause.actor = actorOf(account);
  }
  const commandFor = (id: string | null): UserCommand => settingOwn(account, id, 'reset');
  try {
    await executeWithPassword(core, { password, authorise, commandFor }, cause);
  } catch (error) {
    await release?.(false);
    throw error;
  }
  await release?.(true);
}

/** Ends the account's other sign-ins. `address` is the client's, for the throttle on guesses. */
export async function changeOwnPassword(
  core: Core,
  { account, sessionKey }: Caller,
  {
    currentPassword,
    password,
    address,
  }: { currentPassword: string; password: string; address: string },
  cause: Cause,
): Promise<void> {
  async function isPasswordOf(of: Account, guess: string): Promise<boolean> {
    const { username } = of;
    return (await checkPassword(core, { username, password: guess, address }, of)).right;
  }
  const { state, repeated } = await executeWithPassword(
    core,
    {
      password,
      async authorise() {
        if (!(await isPasswordOf(account, currentPassword)))
          throw invalid({ currentPassword: authMessages.wrongCurrentPassword });
      },
      commandFor: (credentialId) => settingOwn(account, credentialId, 'self'),
      // By now the new password is the current one, so a repeat is a guess at it, and is throttled.
      async checkRepeat(access) {
        if (!(await isPasswordOf(existingAccount(access, account.id), password))) throw keyReused();
      },
    },
    cause,
  );
  if (!repeated) await keepSession(core, sessionKey, existingAccount(state, account.id));
}
