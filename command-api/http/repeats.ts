import type { Core } from '../../core/core.ts';
import { type Cause, keyReused } from '../../core/journal/cause.ts';

const COMMANDS = 'commands';
const DAY_MS = 24 * 60 * 60 * 1000;

/** Honours the `Idempotency-Key` of a command, such as sending a mail, that has no stream to remember it. */
export async function isFirstTime(
  { state }: Pick<Core, 'state'>,
  { commandId, digest }: Cause,
): Promise<boolean> {
  if (digest === undefined || (await state.add(COMMANDS, commandId, digest, DAY_MS))) return true;
  if ((await state.get<string>(COMMANDS, commandId)) !== digest) throw keyReused();
  return false;
}
