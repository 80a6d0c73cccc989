import {
  acknowledgement,
  authMessages,
  changePassword,
  forgotPassword,
  linkMailPromise,
  resetLinkCheck,
  resetPassword,
} from '../../contracts/auth.ts';
import { clientAddress } from '../../core/auth/client-address.ts';
import {
  changeOwnPassword,
  requestResetLink,
  resetOwnPassword,
} from '../../core/auth/password-commands.ts';
import { checkResetLink } from '../../core/auth/reset-links.ts';
import { spendAttempt } from '../../core/auth/throttle.ts';
import { signedIn } from '../http/guards.ts';
import { publicRoute, route, type Route } from '../http/route.ts';

/** One address may serve a whole office, so it is allowed this many times one mailbox's share. */
const MAILBOXES_PER_ADDRESS = 10;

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
      await requestResetLink(api, email, cause);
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
    handle: ({ api, body, cause }) => resetOwnPassword(api, body, cause),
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
    handle: ({ api, ctx, caller, body, cause }) =>
      changeOwnPassword(api, caller, { ...body, address: ctx.ip }, cause),
  }),
];
