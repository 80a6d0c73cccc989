import type { Wake } from '../adapters/bus/port.ts';
import { START, type StoredEvent } from '../adapters/event-log/port.ts';
import type { Core } from '../core/core.ts';
import { unwrap } from '../core/journal/envelope.ts';
import { underLease } from '../core/runtime/leases.ts';

export const RELAY = 'relay';
const STANDBY_MS = 1000;
/** A checkpoint costs a write, and one that lags over events without wakes repeats nothing. */
const QUIET_EVENTS = 1000;

/** The call to the mailers that an event makes, if any. */
export function wakeOf(stored: StoredEvent): Wake | null {
  if (stored.type !== 'DeliveryRequested' && stored.type !== 'DeliveryReleased') return null;
  const { data } = unwrap(stored);
  return 'deliveryId' in data ? { deliveryId: data.deliveryId } : null;
}

async function relay({ log, bus, state }: Core, signal: AbortSignal): Promise<void> {
  let unsaved = 0;
  for await (const batch of log.subscribe((await state.checkpoint(RELAY)) ?? START, signal)) {
    const wakes = batch.flatMap((event) => {
      const wake = wakeOf(event);
      return wake ? [{ ...wake, position: event.position }] : [];
    });
    unsaved += batch.length;
    if (wakes.length > 0) await bus.publish(wakes);
    else if (unsaved < QUIET_EVENTS) continue;
    await state.advanceCheckpoint(RELAY, batch.at(-1)?.position ?? START);
    unsaved = 0;
  }
}

/** Publishes, then checkpoints. The checkpoint is in the state store, where no rebuild resets it. */
export function startRelay(core: Core): void {
  core.tasks.repeat('Relaying deliveries', STANDBY_MS, () =>
    underLease(core, RELAY, (signal) => relay(core, signal)),
  );
}
