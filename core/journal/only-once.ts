import type { Core } from '../core.ts';
import { type Cause, keyReused } from './cause.ts';

const COMMANDS = 'commands';
const ANSWERS = 'command-answers';
const DAY_MS = 24 * 60 * 60 * 1000;

/**
 * Honours the `Idempotency-Key` of a command that has no stream to remember it, such as sending a
 * mail. A repeat gets the first one's answer, or `null` while there is none. Work that throws does
 * not count, so its repeat does it again.
 */
export async function onlyOnce<T>(
  { state }: Pick<Core, 'state'>,
  { commandId, digest }: Cause,
  work: () => Promise<T>,
): Promise<T | null> {
  if (digest === undefined) return work();
  if (!(await state.add(COMMANDS, commandId, digest, DAY_MS))) {
    if ((await state.get<string>(COMMANDS, commandId)) !== digest) throw keyReused();
    return state.get<T>(ANSWERS, commandId);
  }
  const answer = await work().catch(async (error: unknown) => {
    await state.take(COMMANDS, commandId);
    throw error;
  });
  if (answer !== undefined) await state.set(ANSWERS, commandId, answer, DAY_MS);
  return answer;
}
