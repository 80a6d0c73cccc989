import { type AccessStream, followAccess } from './access/stream.ts';
import type { Basics, CoreOptions } from './basics.ts';
import { openWarehouses, type Warehouses } from './data-sources/warehouses.ts';
import { type RunWatch, watchRuns } from './executions/watch.ts';
import { createJournal } from './journal/journal.ts';
import {
  type RecentChoices,
  recentChoices,
  type RecentParts,
  recentParts,
  type RecentPreviews,
  recentPreviews,
} from './runs/recent.ts';
import { querySlots, type QuerySlots } from './runs/slots.ts';
import { createTasks } from './runtime/tasks.ts';

/** What every role is given. Functions take the part of it that they need. */
export interface Core extends Basics {
  access: AccessStream;
  warehouses: Warehouses;
  querySlots: QuerySlots;
  runWatch: RunWatch;
  recentChoices: RecentChoices;
  recentParts: RecentParts;
  recentPreviews: RecentPreviews;
}

export function createCore(options: CoreOptions): Core {
  const journal = createJournal(options.log, options.keys, options.clock);
  const tasks = createTasks(options.logger);
  const base = { ...options, journal, tasks, querySlots: querySlots(options.config.limits) };
  return {
    ...base,
    access: followAccess(base),
    runWatch: watchRuns(base),
    recentChoices: recentChoices(),
    recentParts: recentParts(),
    recentPreviews: recentPreviews(),
    warehouses: openWarehouses(base),
  };
}
