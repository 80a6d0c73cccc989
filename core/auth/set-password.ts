import type { AccessEvent, AccessState } from '../../domain/access.ts';
import { type UserCommand, userDecider } from '../../domain/users.ts';
import type { Core } from '../core.ts';
import { type Cause, keyReused } from '../journal/cause.ts';
import type { Outcome } from '../journal/stream.ts';
import { eraseIfReplaced } from '../vault/erase.ts';
import { type Deposit, fromVault, withDeposit } from '../vault/records.ts';
import { liftLockout } from './lockouts.ts';
import { inPasswordQueue, isPassword, passwordRecord } from './passwords.ts';

/**
 * A request's digest leaves the password out, so a repeat's is compared with what the first set.
 * Once that has been replaced and erased, any password passes for it.
 */
async function checkSamePassword(
  core: Pick<Core, 'state' | 'config'>,
  earlier: AccessEvent[],
  password: string | undefined,
): Promise<void> {
  const [first] = earlier.flatMap(({ data }) => ('credentialId' in data ? data.credentialId : []));
  if (Boolean(password) !== Boolean(first)) throw keyReused();
  if (!password || !first) return;
  const isSame = await inPasswordQueue(core, () => isPassword(core.state, first, password));
  if (!isSame && (await fromVault(core.state, first))) throw keyReused();
}

/** A command on an account that may come with a password. */
export interface WithPassword {
  password: string | undefined;
  /** Checks that the password may be set. It runs before the hashing, and not for a repeat. */
  authorise?(): Promise<unknown>;
  /** `credentialId` names the password's hash in the vault. */
  commandFor(credentialId: string | null): UserCommand;
  /** Refuses a repeat that came with another password, in place of the usual comparison. */
  checkRepeat?(access: AccessState): Promise<void>;
}

/** Puts the password, if there is one, in the vault, and executes the command that refers to it. */
export async function executeWithPassword(
  core: Core,
  { password, authorise, commandFor, checkRepeat }: WithPassword,
  cause: Cause,
): Promise<Outcome<AccessState, AccessEvent>> {
  let before: AccessState | undefined;
  async function prepare(deposit: Deposit): Promise<UserCommand> {
    await authorise?.();
    if (!password) return commandFor(null);
    const credentialId = await deposit(await inPasswordQueue(core, () => passwordRecord(password)));
    before = await core.access.current();
    return commandFor(credentialId);
  }
  const outcome = await withDeposit(core.state, (deposit) =>
    core.access.execute(userDecider, () => prepare(deposit), cause),
  );
  if (outcome.repeated) {
    await (checkRepeat?.(outcome.state) ?? checkSamePassword(core, outcome.events, password));
    return outcome;
  }
  const userId = outcome.events.find((event) => event.type === 'PasswordChanged')?.data.userId;
  if (userId) {
    const replaced = before?.accounts.get(userId)?.credentialId;
    await eraseIfReplaced(core, replaced, outcome.state.accounts.get(userId)?.credentialId);
    await liftLockout(core, userId);
  }
  return outcome;
}
