import { randomUUID } from 'node:crypto';
import { hash, verify } from '@node-rs/argon2';
import pLimit from 'p-limit';
import type { StateStore } from '../../adapters/state-store/port.ts';
import { Refusal } from '../../contracts/errors.ts';
import type { Core } from '../core.ts';
import { deposit, fromVault, type VaultRecord } from '../vault/records.ts';

/** Argon2id, the library's default, with the least cost that OWASP recommends. */
const COST = { memoryCost: 19_456, timeCost: 2, parallelism: 1 };

/** Hashing shares Node's four pool threads with file access, which a flood must not starve. */
const inTurn = pLimit(2);
let decoy: Promise<string> | undefined;

/** The same password may arrive composed from one keyboard and decomposed from another. */
function hashOf(password: string): Promise<string> {
  return inTurn(() => hash(password.normalize('NFC'), COST));
}

export async function passwordRecord(password: string): Promise<VaultRecord> {
  return { kind: 'password', hash: await hashOf(password) };
}

/** Puts a password's hash in the vault, and gives the credential's id. */
export async function storePassword(state: StateStore, password: string): Promise<string> {
  return deposit(state, await passwordRecord(password));
}

/** Takes as long without a credential as with one, so that the time tells no account's existence. */
export async function isPassword(
  state: StateStore,
  credentialId: string | null | undefined,
  password: string,
): Promise<boolean> {
  const record = credentialId ? await fromVault(state, credentialId) : null;
  const stored = record?.kind === 'password' ? record.hash : await (decoy ??= hashOf(randomUUID()));
  return inTurn(() => verify(stored, password.normalize('NFC')));
}

let inAll = 0;
const byAddress = new Map<string, number>();

function tooManyWaiting(whose: string, most: number): Refusal {
  const message = `Too many passwords${whose} are waiting to be checked (the limit is ${most}, from MAX_WAITING_PASSWORDS). Please try again shortly.`;
  return new Refusal(429, 'busy', message, { details: { retryAfterSeconds: 5 } });
}

function count(address: string | undefined, by: number): void {
  inAll += by;
  if (address === undefined) return;
  const now = (byAddress.get(address) ?? 0) + by;
  if (now > 0) byAddress.set(address, now);
  else byAddress.delete(address);
}

/**
 * Runs a request's password hashing, or refuses at once if too many requests wait for theirs. One
 * client `address` may take only half of the places, so that it cannot shut out the others.
 */
export async function inPasswordQueue<T>(
  { config }: Pick<Core, 'config'>,
  work: () => Promise<T>,
  address?: string,
): Promise<T> {
  const most = config.limits.maxWaitingPasswords;
  const share = Math.ceil(most / 2);
  if (inAll >= most) throw tooManyWaiting('', most);
  if (address !== undefined && (byAddress.get(address) ?? 0) >= share)
    throw tooManyWaiting(' from this address', share);
  count(address, 1);
  try {
    return await work();
  } finally {
    count(address, -1);
  }
}
