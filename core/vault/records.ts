import { randomUUID } from 'node:crypto';
import type { StateStore } from '../../adapters/state-store/port.ts';
import { Refusal } from '../../contracts/errors.ts';

/** The state store's space for what must never enter an event. A record never changes. */
export const VAULT = 'vault';

export type VaultRecord =
  /** An Argon2id hash in PHC form. It does not depend on `SECRET_KEY`. */
  | { kind: 'password'; hash: string }
  /** Text that `Keys.encrypt` made. */
  | { kind: 'secret'; sealed: string };

/** Stores a record and gives its id, which an event listed in `references.ts` must then name. */
export async function deposit(state: StateStore, record: VaultRecord): Promise<string> {
  const id = randomUUID();
  await state.set(VAULT, id, record);
  return id;
}

export function fromVault(state: StateStore, id: string): Promise<VaultRecord | null> {
  return state.get<VaultRecord>(VAULT, id);
}

/** Stores a record for the command in hand, and gives its id. */
export type Deposit = (record: VaultRecord) => Promise<string>;

/** Runs a command whose event names a new record. If it appends no event, the record is erased. */
export async function withDeposit<T extends { repeated: boolean }>(
  state: StateStore,
  command: (deposit: Deposit) => Promise<T>,
): Promise<T> {
  const stored = new Map<string, VaultRecord>();
  async function depositForCommand(record: VaultRecord): Promise<string> {
    const id = await deposit(state, record);
    stored.set(id, record);
    return id;
  }
  const outcome = await command(depositForCommand).catch(async (error: unknown) => {
    // After any other error the event may have been appended.
    const isRefused = error instanceof Refusal && error.status < 500;
    if (isRefused && stored.size > 0) await state.erase(VAULT, [...stored.keys()]);
    throw error;
  });
  for (const [id, record] of stored) {
    if (outcome.repeated) await state.erase(VAULT, [id]);
    // If this process stalled for long, the sweep has taken the record for an orphan.
    else if (!(await fromVault(state, id))) await state.add(VAULT, id, record);
  }
  return outcome;
}
