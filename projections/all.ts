import { deliveries } from './deliveries.ts';
import { lastSlots } from './last-slots.ts';
import { backups } from './backups.ts';
import { feed } from './audit/feed.ts';
import { batches } from './batches.ts';
import type { Projection } from './engine/projection.ts';
import { grants } from './grants.ts';
import { reports } from './reports.ts';
import { uploads } from './uploads.ts';
import { users } from './users.ts';
import { executions } from './executions.ts';
import { dataSources } from './data-sources.ts';

export const ALL_PROJECTIONS: Projection[] = [
  feed,
  users,
  grants,
  reports,
  uploads,
  batches,
  executions,
  dataSources,
  backups,
  deliveries,
  lastSlots,
];
