import { accessFacts } from './audit/access/facts.ts';
import { evidence } from './audit/evidence.ts';
import { feed } from './audit/feed.ts';
import { seals } from './audit/seals.ts';
import { subjects } from './audit/subjects.ts';
import { backups } from './backups.ts';
import { batches } from './batches.ts';
import { lastRuns } from './catalogue/last-runs.ts';
import { clockRecord } from './clock.ts';
import { dataSources } from './data-sources.ts';
import { deliveries } from './deliveries/deliveries.ts';
import { lastSlots } from './deliveries/last-slots.ts';
import { destinationOutcomes } from './destinations.ts';
import type { Projection } from './engine/projection.ts';
import { executions } from './executions.ts';
import { grants } from './grants.ts';
import { mailAlerts } from './mail-alerts.ts';
import { reports } from './reports.ts';
import { reviewProjections } from './reviews/index.ts';
import { uploads } from './uploads.ts';
import { users } from './users.ts';

export const ALL_PROJECTIONS: Projection[] = [
  feed,
  accessFacts,
  evidence,
  seals,
  subjects,
  users,
  grants,
  ...reviewProjections,
  reports,
  mailAlerts,
  uploads,
  batches,
  executions,
  lastRuns,
  dataSources,
  backups,
  deliveries,
  lastSlots,
  destinationOutcomes,
  clockRecord,
];
