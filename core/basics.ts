import type { Logger } from 'pino';
import type { Bus } from '../adapters/bus/port.ts';
import type { Transports } from '../adapters/destinations/port.ts';
import type { EventLog } from '../adapters/event-log/port.ts';
import type { FileStore } from '../adapters/file-store/port.ts';
import type { MailTransport, Outbox } from '../adapters/mail/port.ts';
import type { ReadStore } from '../adapters/read-store/port.ts';
import type { StateStore } from '../adapters/state-store/port.ts';
import type { Clock } from './clock/clock.ts';
import type { Config } from './config.ts';
import type { Journal } from './journal/journal.ts';
import type { Keys } from './keys.ts';
import type { Tasks } from './runtime/tasks.ts';

export interface Ports {
  log: EventLog;
  reads: ReadStore;
  state: StateStore;
  files: FileStore;
  bus: Bus;
  mail: MailTransport;
  outbox: Outbox;
}

export interface CoreOptions extends Ports {
  clock: Clock;
  config: Config;
  keys: Keys;
  logger: Logger;
  transports: Transports;
}

/** The part of `Core` from which its other parts are built. */
export interface Basics extends CoreOptions {
  journal: Journal;
  tasks: Tasks;
}
