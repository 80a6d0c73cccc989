import { type Position, START } from '../../adapters/event-log/port.ts';
import type { Condition } from '../../adapters/read-store/port.ts';
import { resourceKey } from '../../core/access/grants.ts';
import { grantsOf } from '../../core/access/state.ts';
import { causedBy } from '../../core/journal/cause.ts';
import { forgetResource, resourceOf } from '../../core/resources.ts';
import { matching } from '../../projections/engine/conditions.ts';
import { reports } from '../../projections/reports.ts';
import { uploads } from '../../projections/uploads.ts';
import { users } from '../../projections/users.ts';
import type { Api } from '../api.ts';

const SWEEP_MS = 10_000;

async function revokeOrphans(api: Api, deletedAfter: Position): Promise<void> {
  const { models, access } = api;
  const where: Condition[] = [
    ...matching({ deleted: true }),
    { op: 'gt', field: 'position', value: deletedAfter },
  ];
  const ofAnyKind = matching({ kind: ['instant_report', 'auto_mail'] });
  const resources = [
    ...(await models.find(reports, { where: [...ofAnyKind, ...where] })),
    ...(await models.find(uploads, { where })),
  ].map(resourceOf);
  const accounts = await models.find(users, { where });

  const state = await access.current();
  for (const resource of resources) {
    const key = resourceKey({ resourceType: resource.type, resourceId: resource.id });
    if (state.grantees.get(key)?.size) await forgetResource(api, resource, causedBy());
  }
  for (const { id: userId, username } of accounts) {
    if (grantsOf(state, userId).size === 0) continue;
    await access.execute({ type: 'ForgetUser', userId, username }, causedBy());
  }
}

/** A deletion and its revocations can be separate appends. This ends one that was cut off between. */
export function startGrantSweep(api: Api): void {
  let swept = START;
  api.tasks.repeat('Revoking the grants of what was deleted', SWEEP_MS, async () => {
    const head = await api.reads.head();
    if (!head || head.checkpoint <= swept || !(await api.models.built())) return;
    await revokeOrphans(api, swept);
    swept = head.checkpoint;
  });
}
