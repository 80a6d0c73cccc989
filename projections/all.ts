import { backups } from './backups.ts';
import { feed } from './audit/feed.ts';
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
  executions,
  dataSources,
  backups,
];
