import {
  acknowledgement,
  authMessages,
  changePassword,
  forgotPassword,
  linkMailPromise,
  resetLinkCheck,
  resetPassword,
} from '../../contracts/auth.ts';
import { invalid } from '../../contracts/errors.ts';
import { identityKey } from '../../contracts/users.ts';
import { accountBy } from '../../core/access/state.ts';
import { type Account, actorOf, existingAccount } from '../../core/access/users.ts';
import { queueLinkMail } from '../../core/accounts/link-mails.ts';
import { checkResetLink, redeemResetLink } from '../../core/accounts/reset-links.ts';
import { keepSession } from '../../core/accounts/sessions.ts';
import { checkSamePassword, executeWithPassword } from '../../core/accounts/set-password.ts';
import { recordBounded } from '../../core/activity.ts';
import type { Core } from '../../core/core.ts';
import { type Cause, causedBy, keyReused } from '../../core/journal/cause.ts';
import { clientAddress } from '../http/client-address.ts';
import { signedIn } from '../http/guards.ts';
import { onlyOnce } from '../http/repeats.ts';
import { publicRoute, route, type Route } from '../http/route.ts';
import { spendAttempt } from '../http/throttle.ts';
import { checkPassword } from './check-password.ts';

/** One address may serve a whole office, so it is allowed this many times one mailbox's share. */
const MAILBOXES_PER_ADDRESS = 10;

async function setPassword(
  core: Core,
  { id, signInEpoch }: Account,
  { password, via }: { password: string; via: 'self' | 'reset' },
  cause: Cause,
): Promise<Account> {
  const { state } = await executeWithPassword(
    core,
    password,
    (credentialId) => ({
      type: 'UpdateUser',
      userId: id,
      signInEpoch,
      password: credentialId ? { credentialId, via } : undefined,
    }),
    cause,
  );
  return existingAccount(state, id);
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

export const passwordRoutes: Route[] = [
  publicRoute({
    method: 'POST',
    path: '/api/auth/forgot-password',
    summary: 'Ask for a link to reset a password',
    throttle(api, address) {
      const most = api.config.limits.maxResetMails * MAILBOXES_PER_ADDRESS;
      return spendAttempt(api, { what: 'reset requests', most, key: [clientAddress(address)] });
    },
    body: forgotPassword,
    status: 202,
    answer: acknowledgement,
    async handle({ api, body: { email }, cause }) {
      await onlyOnce(api, cause, async () => {
        await spendAttempt(api, {
          what: 'reset mails',
          most: api.config.limits.maxResetMails,
          key: [identityKey(email)],
        });
        await mailLinkIfKnown(api, email, cause);
      });
      if (api.mail.kind === 'outbox') return { message: authMessages.resetLinkKept };
      const promise = linkMailPromise(api.config.limits.resetLinkMinutes);
      return {
        message: `If an account has this address, we will mail it a link to reset its password. ${promise} If nothing has come by then, ask an administrator.`,
      };
    },
  }),

  publicRoute({
    method: 'POST',
    path: '/api/auth/reset-password',
    summary: 'Set a password with a mailed link',
    body: resetPassword,
    status: 204,
    async handle({ api, body: { token, password }, cause }) {
      const earlier = await api.access.earlierEvents(cause);
      if (earlier.length > 0) return checkSamePassword(api, earlier, password);
      await redeemResetLink(api, token, async (account) => {
        cause.actor = actorOf(account);
        await setPassword(api, account, { password, via: 'reset' }, cause);
      });
    },
  }),

  publicRoute({
    method: 'POST',
    path: '/api/auth/reset-password/check',
    summary: 'Check that a mailed link can still be used, without using it',
    body: resetLinkCheck,
    status: 204,
    ignoresIdempotencyKey: true,
    async handle({ api, body }) {
      await checkResetLink(api, body.token);
    },
  }),

  route({
    method: 'POST',
    path: '/api/auth/change-password',
    summary: "Change one's own password",
    allow: signedIn,
    body: changePassword,
    status: 204,
    async handle({
      api,
      ctx,
      caller: { account, sessionKey },
      body: { currentPassword, password },
      cause,
    }) {
      // On a repeat, the new password is the current one.
      const isRepeat = (await api.access.earlierEvents(cause)).length > 0;
      const guess = {
        username: account.username,
        password: isRepeat ? password : currentPassword,
        address: ctx.ip,
      };
      if (!(await checkPassword(api, guess, account)).right) {
        throw isRepeat
          ? keyReused()
          : invalid({ currentPassword: authMessages.wrongCurrentPassword });
      }
      if (isRepeat) return;
      await keepSession(
        api,
        sessionKey,
        await setPassword(api, account, { password, via: 'self' }, cause),
      );
    },
  }),
];
