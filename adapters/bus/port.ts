import type { Position } from '../event-log/port.ts';

/**
 * A message that wakes a mailer to look at a delivery. It holds only the id: the mailer reads from
 * the log what is to be done.
 */
export interface Wake {
  deliveryId: string;
}

export interface Consumer {
  /** Must return quickly: the work itself happens under a lease, away from the bus. */
  onWake(wake: Wake): void;
  /** Called for a message that is not a `Wake`. It has been set aside, and blocks nothing. */
  onMalformed(reason: string): void;
  /** The connection failed. The bus keeps reconnecting by itself. */
  onError(error: unknown): void;
}

/** Carries wakes from the relay to one of the mailers, at least once. */
export interface Bus {
  /** Resolves once the bus has the messages; throws `Unavailable` otherwise. */
  publish(wakes: (Wake & { position: Position })[]): Promise<void>;
  /** Consumes in the mailers' group until `signal` aborts. */
  consume(consumer: Consumer, signal: AbortSignal): Promise<void>;
  probe(): Promise<void>;
  close(): Promise<void>;
}
