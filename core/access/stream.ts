import {
  ACCESS_STREAM,
  type AccessEvent,
  accessFold,
  type AccessState,
} from '../../domain/access.ts';
import type { Basics } from '../basics.ts';
import type { Folded, Stream } from '../journal/stream.ts';
import { loadSnapshot, saveSnapshot } from './snapshot.ts';

/** The `access` stream, folded in memory. Authorisation asks this, and never a read model. */
export interface AccessStream {
  /** Reads the stream's tail first, so it holds every change that any process has answered. */
  current(): Promise<AccessState>;
  execute: Stream<AccessState, AccessEvent>['execute'];
}

const SNAPSHOT_EVERY = 1000;
const SNAPSHOT_PAUSE_MS = 60_000;
/** How long a repeat of a command is recognised. */
const REMEMBER_MS = 24 * 60 * 60 * 1000;

export function followAccess(core: Basics): AccessStream {
  const { journal, tasks, clock } = core;
  let opening: Promise<Stream<AccessState, AccessEvent>> | undefined;
  let saved = { revision: 0, time: 0 };

  async function open(): Promise<Stream<AccessState, AccessEvent>> {
    try {
      const from = await loadSnapshot(core);
      saved = { revision: from.tip.revision, time: 0 };
      return journal.open(ACCESS_STREAM, accessFold, { from });
    } catch (error) {
      opening = undefined;
      throw error;
    }
  }

  function forgetOldCommands({ commands }: Folded<AccessState>): void {
    for (const [commandId, { at }] of commands) {
      if (clock.now() - Date.parse(at) < REMEMBER_MS) return;
      commands.delete(commandId);
    }
  }

  function saveIfDue(known: Folded<AccessState>): void {
    const { revision } = known.tip;
    if (revision - saved.revision < SNAPSHOT_EVERY) return;
    if (clock.now() - saved.time <= SNAPSHOT_PAUSE_MS) return;
    saved = { revision, time: clock.now() };
    tasks.run('Saving the access snapshot', () => saveSnapshot(core, known));
  }

  return {
    async current() {
      const stream = await (opening ??= open());
      const state = await stream.refresh();
      forgetOldCommands(stream.known);
      saveIfDue(stream.known);
      return state;
    },
    execute: async (decider, command, cause) =>
      (await (opening ??= open())).execute(decider, command, cause),
  };
}
