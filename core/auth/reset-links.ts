import { authMessages } from '../../contracts/auth.ts';
import { invalid, type Refusal } from '../../contracts/errors.ts';
import type { AccessState } from '../../domain/access.ts';
import type { Account } from '../../domain/accounts.ts';
import type { Core } from '../core.ts';
import { newToken, tokenKey } from './sessions.ts';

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

function deadLink(): Refusal {
  return invalid({ token: authMessages.deadResetLink });
}

/** Gives the link's account, or refuses a link that can no longer be used. */
export async function checkResetLink(
  { state, keys, access }: Pick<Core, 'state' | 'keys' | 'access'>,
  token: string,
): Promise<Account> {
  const link = await state.get<ResetLink>(RESET_LINKS, tokenKey(keys, token));
  const account = link && accountOfLink(await access.current(), link);
  if (!account) throw deadLink();
  return account;
}

/**
 * Keeps others from using a link while its password is being set, and gives the function that ends
 * that. A link that was not used after all can be tried again.
 */
export async function holdResetLink(
  { state, keys }: Pick<Core, 'state' | 'keys'>,
  token: string,
): Promise<(wasUsed: boolean) => Promise<void>> {
  const key = tokenKey(keys, token);
  const isKnown = (await state.get(RESET_LINKS, key)) !== null;
  if (!isKnown || !(await state.add(IN_USE, key, true, IN_USE_MS))) throw deadLink();
  return async (wasUsed) => {
    // If the store is away, both entries run out by themselves. A used link is dead in any case.
    if (wasUsed) await state.take(RESET_LINKS, key).catch(() => {});
    await state.take(IN_USE, key).catch(() => {});
  };
}
