import { messageOf } from '../../contracts/errors.ts';
import { START, type EventLog, type StoredEvent } from '../event-log/port.ts';
import { pause } from '../pause.ts';
import type { StateStore } from '../state-store/port.ts';
import type { Bus, Consumer, Wake } from './port.ts';

export const CHECKPOINT = 'bus';
/**
 * The checkpoint is saved only this often. Saving costs a synced write, and a stale checkpoint only
 * repeats some messages.
 */
const CHECKPOINT_EVERY_MS = 10_000;
const RETRY_MS = 1000;

export interface LogBusOptions {
  log: EventLog;
  state: StateStore;
  wakeOf(event: StoredEvent): Wake | null;
}

/** A bus that reads its wakes straight from the log, and so needs no relay. */
export function logBus({ log, state, wakeOf }: LogBusOptions): Bus {
  function deliver(event: StoredEvent, consumer: Consumer): void {
    let wake: Wake | null = null;
    try {
      wake = wakeOf(event);
    } catch (error) {
      consumer.onMalformed(`${event.stream} at revision ${event.revision}: ${messageOf(error)}`);
    }
    if (wake) consumer.onWake(wake);
  }

  async function follow(consumer: Consumer, signal: AbortSignal): Promise<void> {
    let saved = (await state.checkpoint(CHECKPOINT)) ?? START;
    let savedAt = performance.now();
    let reached = saved;
    for await (const batch of log.subscribe(saved, signal)) {
      for (const event of batch) {
        deliver(event, consumer);
        reached = event.position;
      }
      if (performance.now() - savedAt < CHECKPOINT_EVERY_MS) continue;
      await state.advanceCheckpoint(CHECKPOINT, reached);
      saved = reached;
      savedAt = performance.now();
    }
    if (reached > saved) await state.advanceCheckpoint(CHECKPOINT, reached);
  }

  return {
    publish: async () => {},

    async consume(consumer, signal) {
      while (!signal.aborted) {
        await follow(consumer, signal).catch((error: unknown) => consumer.onError(error));
        await pause(RETRY_MS, signal);
      }
    },

    probe: async () => void (await log.probe()),
    close: async () => {},
  };
}
