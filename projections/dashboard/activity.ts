import type { Condition } from '../../adapters/read-store/port.ts';
import type { DashboardActivity } from '../../contracts/dashboard.ts';
import { CLOCK } from '../../contracts/limits.ts';
import { feed, type FeedRecord } from '../audit/feed.ts';
import { batches } from '../batches.ts';
import { amongLatest, between, matching } from '../engine/conditions.ts';
import type { Stored } from '../engine/projection.ts';
import type { CoreWithModels, ReadModels } from '../engine/read-models.ts';
import { findExecutions } from '../visible-executions.ts';
import type { Ids, Scope } from './cards.ts';

type Entries = Promise<Stored<FeedRecord>[]>;

const SHOWN = 4;
const SYSTEM_EVENTS = [
  'UserCreated',
  'ReportMailFlagged',
  'BackupCreated',
  'BackupRestored',
  'LogsCleanedUp',
];

/** What a clock that was ahead has dated in the future would hide all that is really new. */
export function untilNow({ clock }: CoreWithModels, field: string): Condition[] {
  return between(field, undefined, new Date(clock.now() + CLOCK.toleranceMs).toISOString());
}

function newest(core: CoreWithModels, wanted: Condition[]): Entries {
  const where = [...wanted, ...untilNow(core, 'at')];
  return core.models.find(feed, { where, sort: { field: 'at', direction: 'desc' }, limit: SHOWN });
}

async function outcomes(core: CoreWithModels, activity: FeedRecord['activity'], ids: Ids): Entries {
  if (ids?.length === 0) return [];
  return newest(core, [...matching({ activity }), ...amongLatest('resourceId', ids)]);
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

/** The feed does not say whose a run was, so the runs are found first, as the batches are. */
async function visibleRuns(core: CoreWithModels, { asker, instantReports }: Scope): Entries {
  if (instantReports?.length === 0) return [];
  const ended = await findExecutions(core, asker, {
    where: untilNow(core, 'endTime'),
    sort: { field: 'startTime', direction: 'desc' },
    limit: SHOWN,
  });
  return core.models.get(
    feed,
    ended.map(({ position }) => position),
  );
}

/** Each source is the end of one index, so the newest of each are fetched and then merged. */
export async function latestActivity(
  core: CoreWithModels,
  scope: Scope,
): Promise<DashboardActivity[]> {
  const { autoMailReports, ownerId } = scope;
  const sources: [DashboardActivity['type'], Entries][] = [
    ['instant', ownerId ? visibleRuns(core, scope) : outcomes(core, 'report_run', null)],
    ['automail', outcomes(core, 'email_sent', autoMailReports)],
    ['upload', ownerId ? ownUploads(core.models, ownerId) : outcomes(core, 'upload', null)],
  ];
  if (!ownerId) {
    for (const type of SYSTEM_EVENTS) sources.push(['system', newest(core, matching({ type }))]);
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
