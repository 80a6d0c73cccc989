import { type AccessStream, followAccess } from './access/stream.ts';
import type { Basics, CoreOptions } from './basics.ts';
import { openWarehouses, type Warehouses } from './data-sources/warehouses.ts';
import { type RunWatch, watchRuns } from './executions/watch.ts';
import { type Arrangements, openArrangements } from './grid/arrangements.ts';
import { createJournal } from './journal/journal.ts';
import {
  type RecentChoices,
  recentChoices,
  type RecentLists,
  recentLists,
  type RecentParts,
  recentParts,
  type RecentPreviews,
  recentPreviews,
  type RecentViewings,
  recentViewings,
} from './runs/recent.ts';
import { querySlots, type QuerySlots } from './runs/slots.ts';
import { createTasks } from './runtime/tasks.ts';

/** What every role is given. Functions take the part of it that they need. */
export interface Core extends Basics {
  access: AccessStream;
  arrangements: Arrangements;
  warehouses: Warehouses;
  querySlots: QuerySlots;
  runWatch: RunWatch;
  recentChoices: RecentChoices;
  recentLists: RecentLists;
  recentParts: RecentParts;
  recentPreviews: RecentPreviews;
  recentViewings: RecentViewings;
}

export function createCore(options: CoreOptions): Core {
  const journal = createJournal(options.log, options.keys, options.clock);
  const tasks = createTasks(options.logger);
  const base = { ...options, journal, tasks, querySlots: querySlots(options.config.limits) };
  return {
    ...base,
    access: followAccess(base),
    arrangements: openArrangements(base),
    runWatch: watchRuns(base),
    recentChoices: recentChoices(),
    recentLists: recentLists(),
    recentParts: recentParts(),
    recentPreviews: recentPreviews(),
    recentViewings: recentViewings(),
    warehouses: openWarehouses(base),
  };
}
