import type { Core } from '../../core/core.ts';
import { type Cause, keyReused } from '../../core/journal/cause.ts';

const COMMANDS = 'commands';
const DAY_MS = 24 * 60 * 60 * 1000;

/**
 * Honours the `Idempotency-Key` of a command, such as sending a mail, that has no stream to remember
 * it. A repeat gives `undefined`. Work that throws does not count, so its repeat does it again.
 */
export async function onlyOnce<T>(
  { state }: Pick<Core, 'state'>,
  { commandId, digest }: Cause,
  work: () => Promise<T>,
): Promise<T | undefined> {
  if (digest === undefined) return work();
  if (!(await state.add(COMMANDS, commandId, digest, DAY_MS))) {
    if ((await state.get<string>(COMMANDS, commandId)) !== digest) throw keyReused();
    return undefined;
  }
  try {
    return await work();
  } catch (error) {
    await state.take(COMMANDS, commandId);
    throw error;
  }
}
