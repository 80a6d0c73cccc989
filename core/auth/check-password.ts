import type { Refusal } from '../../contracts/errors.ts';
import { identityKey } from '../../contracts/users.ts';
import type { Account } from '../../domain/accounts.ts';
import type { Core } from '../core.ts';
import { inTurns } from '../runtime/turns.ts';
import { clientAddress } from './client-address.ts';
import { lastLift, noteLockout } from './lockouts.ts';
import { inPasswordQueue, isPassword } from './passwords.ts';
import { attemptsSoFar, countAttempts, refusalIfSpent, type Throttle } from './throttle.ts';

/** For each account, keyed hashes of the client addresses it last signed in from, newest first. */
const USUAL = 'usual-addresses';
const MOST_USUAL = 20;
const KEEP_MS = 90 * 24 * 60 * 60_000;

type Stores = Pick<Core, 'state' | 'keys'>;

function markOf({ keys }: Stores, userId: string, address: string): string {
  return keys.sign('throttle', USUAL, userId, address).slice(0, 16);
}

async function isUsualAddress(stores: Stores, userId: string, address: string): Promise<boolean> {
  const marks = (await stores.state.get<string[]>(USUAL, userId)) ?? [];
  return marks.includes(markOf(stores, userId, address));
}

async function noteUsualAddress(stores: Stores, userId: string, address: string): Promise<void> {
  const { state } = stores;
  const mark = markOf(stores, userId, address);
  const marks = (await state.get<string[]>(USUAL, userId)) ?? [];
  if (marks[0] === mark) await state.touch(USUAL, userId, KEEP_MS);
  else await state.set(USUAL, userId, [...new Set([mark, ...marks])].slice(0, MOST_USUAL), KEEP_MS);
}

export interface Guess {
  username: string;
  password: string;
  address: string;
}

export interface Verdict {
  right: boolean;
  /** What an unknown name would have been told. A wrong password must be told the same. */
  refusalOfOthers: Refusal | null;
}

/** The counters that a guess comes under. A name counts whether or not it has an account. */
interface Counters {
  /** Failures of this name from this address. */
  guesses: Throttle;
  /** Names that have failed from this address, and have not signed in from it before. */
  newNames: Throttle;
  /** `newNames`, or a separate counter if this name has signed in from here before. */
  names: Throttle;
  /** 1 while this name is counted among `names`. */
  counted: Throttle;
  /** Just unlocked or given a new password, so it is let in however many names have failed. */
  isVouchedFor: boolean;
}

/** Guesses sent side by side would otherwise all pass the throttle before the first is counted. */
const inTurn = inTurns();

async function countersOf(
  core: Core,
  { username, address }: Guess,
  account: Account | undefined,
): Promise<Counters> {
  const { maxFailedSignIns, maxFailedUsernames, throttleWindowMinutes } = core.config.limits;
  // An unknown name takes the same steps, and so the same time.
  const who = account?.id ?? `name ${identityKey(username)}`;
  const [lift, isUsual] = await Promise.all([
    lastLift(core, account?.id ?? ''),
    isUsualAddress(core, account?.id ?? '', address),
  ]);
  const namesOf = (kind: string): Throttle => ({
    what: 'usernames with failed sign-ins from this address',
    most: maxFailedUsernames,
    key: [address, kind],
  });
  const names = namesOf(isUsual ? 'usual' : 'new');
  return {
    guesses: {
      what: 'failed sign-ins',
      most: maxFailedSignIns,
      key: [who, address, account?.credentialId ?? '', lift?.id ?? ''],
    },
    newNames: namesOf('new'),
    names,
    counted: { what: 'counted names', most: 1, key: [who, ...names.key] },
    isVouchedFor:
      lift !== null && Math.abs(core.clock.now() - lift.at) < throttleWindowMinutes * 60_000,
  };
}

/** Throws unless the guess may be checked. Gives `refusalOfOthers`. */
async function admit(core: Core, counters: Counters): Promise<Refusal | null> {
  const [ofOthers, ofAddress, ofName] = await Promise.all([
    refusalIfSpent(core, counters.newNames),
    counters.isVouchedFor ? null : refusalIfSpent(core, counters.names),
    refusalIfSpent(core, counters.guesses),
  ]);
  const refusal = ofAddress ?? ofName;
  if (refusal) throw ofOthers ?? refusal;
  return ofOthers;
}

async function countFailure(
  core: Core,
  { guesses, names, counted }: Counters,
  address: string,
  account: Account | undefined,
): Promise<void> {
  const { count, resetsInMs } = await countAttempts(core, guesses, 1);
  if (account && count >= guesses.most) await noteLockout(core, account, resetsInMs);
  if ((await attemptsSoFar(core, counted)) > 0) return;
  await countAttempts(core, counted, 1);
  if ((await countAttempts(core, names, 1)).count !== names.most) return;
  core.logger.warn(`Sign-ins from ${address} are throttled: ${names.most} usernames have failed`);
}

/** A name that failed and then signed in no longer counts against its address. */
async function forgive(core: Core, { names, counted }: Counters): Promise<void> {
  if ((await attemptsSoFar(core, counted)) <= 0) return;
  await countAttempts(core, counted, -1);
  if ((await attemptsSoFar(core, names)) > 0) await countAttempts(core, names, -1);
}

/** Checks a password, unless its name or its address has failed too often. */
export async function checkPassword(
  core: Core,
  sent: Guess,
  account: Account | undefined,
): Promise<Verdict> {
  const address = clientAddress(sent.address);
  const guess = { ...sent, address };

  async function check(): Promise<Verdict> {
    const counters = await countersOf(core, guess, account);
    const refusalOfOthers = await admit(core, counters);
    const right = await isPassword(core.state, account?.credentialId, guess.password);
    if (right && account) {
      await forgive(core, counters);
      await noteUsualAddress(core, account.id, address);
    } else await countFailure(core, counters, address, account);
    return { right, refusalOfOthers };
  }

  // Asked first, so that a guess which is sure to be refused takes nobody's place.
  await admit(core, await countersOf(core, guess, account));
  return inPasswordQueue(core, () => inTurn(address, check), address);
}
