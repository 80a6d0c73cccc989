import type { Recorded } from '../../contracts/envelope.ts';
import type { Core } from '../core.ts';
import { type Cause, writtenBefore } from '../journal/cause.ts';
import type { Outcome } from '../journal/journal.ts';
import { type AccessCommand, accessDecider } from './decider.ts';
import { type Followed, loadSnapshot, saveSnapshot } from './snapshot.ts';
import { ACCESS_STREAM, type AccessEvent, type AccessState } from './state.ts';

/** The `access` stream, folded in memory. Authorisation asks this, and never a read model. */
export interface AccessStream {
  /** Reads the stream's tail first, so it holds every change that any process has answered. */
  current(): Promise<AccessState>;
  execute(command: AccessCommand, cause: Cause): Promise<Outcome<AccessState, AccessEvent>>;
  /** What this very command appended before, if anything. Refuses its key with another body. */
  earlierEvents(cause: Cause): Promise<Recorded<AccessEvent>[]>;
}

const PAGE = 5000;
const SNAPSHOT_EVERY = 1000;
const SNAPSHOT_PAUSE_MS = 60_000;
const REMEMBER_MS = 24 * 60 * 60 * 1000;
/** One append is at most 1 MiB. Only the revocations that follow a deletion can be this many. */
const EVENTS_PER_APPEND = 200;

export function followAccess(
  core: Pick<Core, 'journal' | 'files' | 'keys' | 'tasks' | 'clock'>,
): AccessStream {
  const { journal, tasks } = core;
  let loading: Promise<Followed> | undefined;
  let saved = { revision: 0, time: 0 };

  function apply(followed: Followed, events: Recorded<AccessEvent>[]): void {
    for (const event of events) {
      // Requests read the tail side by side, so another may have applied this one.
      if (event.revision !== followed.tip.revision + 1) continue;
      followed.state = accessDecider.evolve(followed.state, event);
      followed.tip = { revision: event.revision, hash: event.hash, at: event.at };
      if (event.digest && !followed.commands.has(event.commandId)) {
        followed.commands.set(event.commandId, { revision: event.revision, at: event.at });
      }
    }
    for (const [commandId, { at }] of followed.commands) {
      if (core.clock.now() - Date.parse(at) < REMEMBER_MS) break;
      followed.commands.delete(commandId);
    }
  }

  async function load(): Promise<Followed> {
    try {
      const followed = await loadSnapshot(core);
      saved = { revision: followed.tip.revision, time: 0 };
      return followed;
    } catch (error) {
      loading = undefined;
      throw error;
    }
  }

  async function catchUp(): Promise<Followed> {
    const followed = await (loading ??= load());
    for (let full = true; full;) {
      const tail = await journal.read<AccessEvent>(ACCESS_STREAM, {
        from: followed.tip.revision + 1,
        limit: PAGE,
      });
      apply(followed, tail);
      full = tail.length === PAGE;
    }
    const { revision } = followed.tip;
    if (
      revision - saved.revision >= SNAPSHOT_EVERY &&
      core.clock.now() - saved.time > SNAPSHOT_PAUSE_MS
    ) {
      saved = { revision, time: core.clock.now() };
      tasks.run('Saving the access snapshot', () => saveSnapshot(core, followed));
    }
    return followed;
  }

  async function firstAppendOf(
    { commands }: Followed,
    cause: Cause,
  ): Promise<Recorded<AccessEvent>[]> {
    const from = commands.get(cause.commandId)?.revision;
    if (from === undefined) return [];
    const range = { from, limit: EVENTS_PER_APPEND };
    return writtenBefore(await journal.read<AccessEvent>(ACCESS_STREAM, range), cause);
  }

  async function attempt(
    command: AccessCommand,
    cause: Cause,
  ): Promise<Outcome<AccessState, AccessEvent>> {
    const followed = await catchUp();
    let { tip } = followed;
    const { state } = followed;
    const earlier = await firstAppendOf(followed, cause);
    if (earlier.length > 0) return { state: followed.state, events: earlier, repeated: true };
    const decided = accessDecider.decide(command, state);
    const events: Recorded<AccessEvent>[] = [];
    while (events.length < decided.length) {
      const next = decided.slice(events.length, events.length + EVENTS_PER_APPEND);
      events.push(...(await journal.append(ACCESS_STREAM, tip, next, cause)));
      tip = events.at(-1) ?? tip;
    }
    apply(followed, events);
    return { state: followed.state, events, repeated: false };
  }

  return {
    current: async () => (await catchUp()).state,
    earlierEvents: async (cause) => (cause.digest ? firstAppendOf(await catchUp(), cause) : []),
    execute: (command, cause) => journal.contend(ACCESS_STREAM, () => attempt(command, cause)),
  };
}
