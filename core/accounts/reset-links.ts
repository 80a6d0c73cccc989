import { authMessages } from '../../contracts/auth.ts';
import { invalid } from '../../contracts/errors.ts';
import type { AccessState } from '../access/state.ts';
import type { Account } from '../access/users.ts';
import type { Core } from '../core.ts';
import { newToken, tokenKey } from './tokens.ts';

const RESET_LINKS = 'reset-links';
const IN_USE = 'reset-links-in-use';
const IN_USE_MS = 2 * 60_000;

/** A link dies with the password it was to replace, and with the address it was sent to. */
export type ResetLink = Pick<Account, 'id' | 'email' | 'signInEpoch'>;

export function resetLinkOf({ id, email, signInEpoch }: Account): ResetLink {
  return { id, email, signInEpoch };
}

/** `null` if the link has died. */
export function accountOfLink({ accounts }: AccessState, link: ResetLink): Account | null {
  const account = accounts.get(link.id);
  return account?.email === link.email && account.signInEpoch === link.signInEpoch ? account : null;
}

export async function issueResetLink(
  { state, keys, config }: Pick<Core, 'state' | 'keys' | 'config'>,
  account: Account,
  token = newToken(),
): Promise<string> {
  await state.set(
    RESET_LINKS,
    tokenKey(keys, token),
    resetLinkOf(account),
    config.limits.resetLinkMinutes * 60_000,
  );
  return `${config.publicUrl}/reset-password?token=${token}`;
}

/** Gives the link's account, or refuses a link that can no longer be used. */
export async function checkResetLink(
  { state, keys, access }: Pick<Core, 'state' | 'keys' | 'access'>,
  token: string,
): Promise<Account> {
  const link = await state.get<ResetLink>(RESET_LINKS, tokenKey(keys, token));
  const account = link && accountOfLink(await access.current(), link);
  if (!account) throw invalid({ token: authMessages.deadResetLink });
  return account;
}

/** Has the link's account given a password, once. If that fails, the link can be tried again. */
export async function redeemResetLink(
  { state, keys, access }: Pick<Core, 'state' | 'keys' | 'access'>,
  token: string,
  setPassword: (account: Account) => Promise<void>,
): Promise<void> {
  const key = tokenKey(keys, token);
  const dead = invalid({ token: authMessages.deadResetLink });
  const link = await state.get<ResetLink>(RESET_LINKS, key);
  if (!link || !(await state.add(IN_USE, key, true, IN_USE_MS))) throw dead;
  try {
    const account = accountOfLink(await access.current(), link);
    if (!account) throw dead;
    await setPassword(account);
    await state.take(RESET_LINKS, key);
  } finally {
    // If the store is away, the mark runs out by itself.
    await state.take(IN_USE, key).catch(() => {});
  }
}
