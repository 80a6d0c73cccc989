import type { ActivityEvent } from '../contracts/activity.ts';
import type { Core } from './core.ts';
import type { Cause } from './journal/cause.ts';

const WINDOW_MS = 60 * 60 * 1000;
const MOST_PER_WINDOW = { SignInFailed: 20, PasswordResetRequested: 20, ActionRefused: 200 };

/** Records something that a person did. It must be on record before they are given the result. */
export async function recordActivity(
  { journal }: Pick<Core, 'journal'>,
  event: ActivityEvent,
  cause: Cause,
): Promise<void> {
  await journal.record(`activity-${cause.actor.id}`, [event], cause);
}

/** Records something that anyone can make happen at will, a few times an hour for each account. */
export async function recordBounded(
  core: Pick<Core, 'journal' | 'state' | 'clock'>,
  event: ActivityEvent & { type: keyof typeof MOST_PER_WINDOW },
  account: { userId: string; username: string } | null,
  cause: Cause,
): Promise<void> {
  const most = MOST_PER_WINDOW[event.type];
  const { count, resetsInMs } = await core.state.increment(
    `${event.type}/${account?.userId ?? 'unknown'}`,
    WINDOW_MS,
  );
  if (count <= most) return recordActivity(core, event, cause);
  if (count > most + 1) return;
  const until = new Date(core.clock.now() + resetsInMs).toISOString();
  await recordActivity(
    core,
    { type: 'RecordingThrottled', data: { eventType: event.type, account, until } },
    cause,
  );
}
