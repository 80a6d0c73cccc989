import type { Logger } from 'pino';
import type { Bus } from '../adapters/bus/port.ts';
import type { EventLog } from '../adapters/event-log/port.ts';
import type { FileStore } from '../adapters/file-store/port.ts';
import type { MailTransport, Outbox } from '../adapters/mail/port.ts';
import type { ReadStore } from '../adapters/read-store/port.ts';
import type { StateStore } from '../adapters/state-store/port.ts';
import { type AccessStream, followAccess } from './access/stream.ts';
import type { Clock } from './clock/clock.ts';
import type { Config } from './config.ts';
import { createJournal, type Journal } from './journal/journal.ts';
import type { Keys } from './keys.ts';
import { querySlots, type QuerySlots } from './runs/slots.ts';
import { type RunWatch, watchRuns } from './runs/watch.ts';
import { createTasks, type Tasks } from './runtime/tasks.ts';
import { openWarehouses, type Warehouses } from './warehouses.ts';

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
}

/** What every role is given. Functions take the part of it that they need. */
export interface Core extends CoreOptions {
  journal: Journal;
  access: AccessStream;
  warehouses: Warehouses;
  querySlots: QuerySlots;
  runWatch: RunWatch;
  tasks: Tasks;
}

export function createCore(options: CoreOptions): Core {
  const journal = createJournal(options.log, options.keys, options.clock);
  const tasks = createTasks(options.logger);
  const base = { ...options, journal, tasks, querySlots: querySlots(options.config.limits) };
  return {
    ...base,
    access: followAccess(base),
    runWatch: watchRuns(base),
    warehouses: openWarehouses(base),
  };
}
