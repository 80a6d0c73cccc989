import { NO_STREAM, type EventLog } from '../../adapters/event-log/port.ts';
import { type Actor, SYSTEM } from '../../contracts/envelope.ts';
import type { DomainEvent } from '../../contracts/events.ts';
import { SEAL_STREAM } from '../../contracts/seals.ts';
import { causedBy } from '../../core/journal/cause.ts';
import { EMPTY, type Tip, wrap } from '../../core/journal/envelope.ts';
import type { Keys } from '../../core/keys.ts';

/** Chains events with the journal's own envelope code, and lets thousands share a commit. */
export interface LogWriter {
  /** How many events there are so far. */
  count(): number;
  /** The time of the next event. */
  now(): string;
  write(stream: string, actor: Actor, ...events: DomainEvent[]): void;
  /** Seals the events since the last call. */
  seal(): void;
  stored(): Promise<unknown>;
}

export function logWriter(log: EventLog, keys: Keys, timeOf: (count: number) => string): LogWriter {
  const tips = new Map<string, Tip>();
  const unsealed = new Set<string>();
  const appends: Promise<unknown>[] = [];
  let count = 0;
  let seals = 0;
  let last: [string, number] = ['', NO_STREAM];
  const now = (): string => timeOf(count);

  function write(stream: string, actor: Actor, ...events: DomainEvent[]): void {
    const tip = tips.get(stream) ?? EMPTY;
    const wrapped = wrap(keys, stream, tip, events, { ...causedBy(actor), at: now() });
    const { hash, at } = JSON.parse(wrapped.at(-1)?.metadata ?? '') as Tip;
    const revision = tip.revision + events.length;
    appends.push(log.append(stream, tip.revision, wrapped));
    tips.set(stream, { revision, hash, at });
    unsealed.add(stream);
    count += events.length;
    last = [stream, revision];
  }

  function seal(): void {
    const streams = [...unsealed].map((stream): [string, number, string] => {
      const { revision, hash } = tips.get(stream) ?? EMPTY;
      return [stream, revision, hash];
    });
    write(
      SEAL_STREAM,
      SYSTEM,
      { type: 'StreamsSealed', data: { streams } },
      { type: 'SealCompleted', data: { number: ++seals, events: count, last } },
    );
    unsealed.clear();
  }

  return { count: () => count, now, write, seal, stored: () => Promise.all(appends.splice(0)) };
}
