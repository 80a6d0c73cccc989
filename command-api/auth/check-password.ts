import { identityKey } from '../../contracts/users.ts';
import type { Account } from '../../core/access/users.ts';
import { isPassword } from '../../core/accounts/passwords.ts';
import type { Core } from '../../core/core.ts';
import { inTurns } from '../../core/runtime/turns.ts';
import { countAttempts, throttled } from '../http/throttle.ts';

/** Guesses sent side by side would otherwise all pass the throttle before the first is counted. */
const inTurn = inTurns();

/** Checks a password, counting failures for the name and the address whether or not it has an account. */
export function checkPassword(
  core: Core,
  guess: { username: string; password: string; address: string },
  account: Account | undefined,
): Promise<boolean> {
  const key = [identityKey(guess.username), guess.address];
  const throttle = { what: 'failed sign-ins', most: core.config.limits.maxFailedSignIns, key };
  return inTurn(JSON.stringify(key), async () => {
    const { count, resetsInMs } = await countAttempts(core, throttle, 0);
    if (count >= throttle.most) throw throttled(throttle, resetsInMs);
    const right = await isPassword(core.state, account?.credentialId, guess.password);
    if (!right) await countAttempts(core, throttle, 1);
    return right;
  });
}
