import { randomUUID } from 'node:crypto';
import type { StateStore } from '../adapters/state-store/port.ts';
import { Refusal } from '../contracts/errors.ts';

/** The state store's space for what must never enter an event. A record never changes. */
export const VAULT = 'vault';

export type VaultRecord =
  /** An Argon2id hash in PHC form. It does not depend on `SECRET_KEY`. */
  | { kind: 'password'; hash: string }
  /** Text that `Keys.encrypt` made. */
  | { kind: 'secret'; sealed: string };

/** Stores a record and gives the id by which an event refers to it. */
export async function deposit(state: StateStore, record: VaultRecord): Promise<string> {
  const id = randomUUID();
  await state.set(VAULT, id, record);
  return id;
}

export function fromVault(state: StateStore, id: string): Promise<VaultRecord | null> {
  return state.get<VaultRecord>(VAULT, id);
}

/** Runs the command that refers to a new record. If it is refused or a repeat, no event does. */
export async function discardIfUnused<T extends { repeated: boolean }>(
  state: StateStore,
  id: string | null | undefined,
  command: () => Promise<T>,
): Promise<T> {
  const outcome = await command().catch(async (error: unknown) => {
    if (id && error instanceof Refusal && error.status < 500) await state.take(VAULT, id);
    throw error;
  });
  if (id && outcome.repeated) await state.take(VAULT, id);
  return outcome;
}
