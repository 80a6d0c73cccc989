import type { Condition } from '../../adapters/read-store/port.ts';
import type { DashboardActivity } from '../../contracts/dashboard.ts';
import { CLOCK } from '../../contracts/limits.ts';
import { feed, type FeedRecord } from '../../projections/audit/feed.ts';
import { batches } from '../../projections/batches.ts';
import { among, between, matching } from '../../projections/engine/conditions.ts';
import type { Stored } from '../../projections/engine/projection.ts';
import type { ReadModels } from '../../projections/engine/read-models.ts';
import type { Api } from '../api.ts';
import type { Ids, Scope } from './scope.ts';

type Entries = Promise<Stored<FeedRecord>[]>;

const SHOWN = 4;
const SYSTEM_EVENTS = ['UserCreated', 'BackupCreated', 'BackupRestored', 'LogsCleanedUp'];

/** What a clock that was ahead has dated in the future would hide all that is really new. */
function newest({ models, clock }: Api, wanted: Condition[]): Entries {
  const present = new Date(clock.now() + CLOCK.toleranceMs).toISOString();
  const where = [...wanted, ...between('at', undefined, present)];
  return models.find(feed, { where, sort: { field: 'at', direction: 'desc' }, limit: SHOWN });
}

async function outcomes(api: Api, activity: FeedRecord['activity'], ids: Ids): Entries {
  if (ids?.length === 0) return [];
  return newest(api, [...matching({ activity }), ...among('resourceId', ids)]);
}

/** An ended batch's position is that of its outcome, and so the id of that entry in the feed. */
async function ownUploads(models: ReadModels, userId: string): Entries {
  const own = await models.find(batches, {
    where: [...matching({ userId }), { op: 'ne', field: 'status', value: 'running' }],
    sort: { field: 'startedAt', direction: 'desc' },
    limit: SHOWN,
  });
  return models.get(
    feed,
    own.map(({ position }) => position),
  );
}

/** Each source is the end of one index, so the newest of each are fetched and then merged. */
export async function latestActivity(api: Api, scope: Scope): Promise<DashboardActivity[]> {
  const { instantReports, autoMailReports, ownerId } = scope;
  const sources: [DashboardActivity['type'], Entries][] = [
    ['instant', outcomes(api, 'report_run', instantReports)],
    ['automail', outcomes(api, 'email_sent', autoMailReports)],
    ['upload', ownerId ? ownUploads(api.models, ownerId) : outcomes(api, 'upload', null)],
  ];
  if (!ownerId) {
    for (const type of SYSTEM_EVENTS) sources.push(['system', newest(api, matching({ type }))]);
  }
  const found = await Promise.all(
    sources.map(async ([type, entries]) => (await entries).map((entry) => ({ ...entry, type }))),
  );
  return found
    .flat()
    .sort((a, b) => (a.at + a.position < b.at + b.position ? 1 : -1))
    .slice(0, SHOWN)
    .map(({ eventId, type, summary, at, status }) => ({
      id: eventId,
      type,
      message: summary,
      time: at,
      status,
    }));
}
