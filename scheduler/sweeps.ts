import { type Position, START } from '../adapters/event-log/port.ts';
import type { Condition } from '../adapters/read-store/port.ts';
import { counted } from '../contracts/counted.ts';
import type { Target } from '../contracts/grants.ts';
import { resourceOf, targetOf } from '../core/access/resources.ts';
import { interruptIfAbandoned } from '../core/batches/outcome.ts';
import { loadDestinations } from '../core/destinations/stored.ts';
import { failAbandoned } from '../core/executions/commands.ts';
import { forgetResource } from '../core/grants/commands.ts';
import { causedBy } from '../core/journal/cause.ts';
import { vaultSweeper } from '../core/vault/sweep.ts';
import { grantsOn } from '../domain/access.ts';
import { grantDecider } from '../domain/grants.ts';
import { existing } from '../domain/register.ts';
import { batches } from '../projections/batches.ts';
import { dataSources } from '../projections/data-sources.ts';
import { matching, NOT_DELETED } from '../projections/engine/conditions.ts';
import type { CoreWithModels } from '../projections/engine/read-models.ts';
import { executions } from '../projections/executions.ts';
import { reports } from '../projections/reports.ts';
import { uploads } from '../projections/uploads.ts';

const ABANDONED_SWEEP_MS = 3000;
const GRANT_SWEEP_MS = 10_000;
const VAULT_SWEEP_MS = 60_000;
const SCRUB_MS = 60 * 60_000;

type Forgotten = Target & { resourceName?: string };

const RUNNING = { where: matching({ status: 'running' }) };

/** Ends the executions and batches that are still `running` although their process has died. */
function startAbandonedSweeps(core: CoreWithModels): void {
  const { tasks, models } = core;
  tasks.repeat('Ending abandoned executions', ABANDONED_SWEEP_MS, async () => {
    await failAbandoned(core, await models.find(executions, RUNNING));
  });
  tasks.repeat('Looking for abandoned batches', ABANDONED_SWEEP_MS, async () => {
    if (!(await models.built())) return;
    for (const { id } of await models.find(batches, RUNNING)) await interruptIfAbandoned(core, id);
  });
}

/** Reports, uploads and data sources have streams of their own, so the read models must tell. */
async function deletedTargets({ models }: CoreWithModels, after: Position): Promise<Forgotten[]> {
  const where: Condition[] = [
    ...matching({ deleted: true }),
    { op: 'gt', field: 'position', value: after },
  ];
  const ofAnyKind = matching({ kind: ['instant_report', 'auto_mail'] });
  const resources = [
    ...(await models.find(reports, { where: [...ofAnyKind, ...where] })),
    ...(await models.find(uploads, { where })),
  ];
  const sources = await models.find(dataSources, { where });
  return [
    ...resources.map((each) => targetOf(resourceOf(each))),
    ...sources.map(({ id, definition }): Forgotten => {
      return { resourceType: 'data_source', resourceId: id, resourceName: definition.name };
    }),
  ];
}

async function revokeOrphans(core: CoreWithModels, deletedAfter: Position): Promise<void> {
  const targets = await deletedTargets(core, deletedAfter);
  const state = await core.access.current();
  const holderIds = new Set<string>();
  for (const { holderId, resourceType, resourceId } of state.grantsById.values()) {
    if (!state.accounts.has(holderId) && !state.groups.has(holderId)) holderIds.add(holderId);
    else if (resourceType === 'folder' && !state.folders.has(resourceId))
      targets.push({ resourceType, resourceId });
  }
  for (const target of new Map(targets.map((each) => [each.resourceId, each])).values()) {
    if (state.items.has(target.resourceId) || grantsOn(state, target).length > 0)
      await forgetResource(core, target, causedBy());
  }
  for (const holderId of holderIds)
    await core.access.execute(grantDecider, { type: 'ForgetHolder', holderId }, causedBy());
}

/** A deletion and the revocation of its grants can be two appends, with a crash between them. */
function startGrantSweep(core: CoreWithModels): void {
  let swept = START;
  core.tasks.repeat('Revoking the grants of what was deleted', GRANT_SWEEP_MS, async () => {
    const head = await core.reads.head();
    if (!head || head.checkpoint <= swept || !(await core.models.built())) return;
    await revokeOrphans(core, swept);
    swept = head.checkpoint;
  });
}

async function secretsInUse(core: CoreWithModels): Promise<Set<string>> {
  const { access, models } = core;
  const accounts = [...(await access.current()).accounts.values()];
  const sources = await models.find(dataSources, { where: [NOT_DELETED] });
  const destinations = existing(await loadDestinations(core));
  return new Set([
    ...accounts.flatMap(({ credentialId }) => credentialId ?? []),
    ...sources.map(({ definition }) => definition.secretId),
    ...destinations.flatMap(({ definition }) => definition.secretId ?? []),
  ]);
}

/** Erases dead secrets that stayed because of a crash, a running backup or an older version. */
function startVaultSweep(core: CoreWithModels): void {
  const sweep = vaultSweeper(core, () => secretsInUse(core));
  let scrubbedAt = -Infinity;
  core.tasks.repeat('Erasing dead secrets', VAULT_SWEEP_MS, async () => {
    if (!(await core.models.built())) return;
    const erased = await sweep();
    const isScrubDue = erased > 0 || performance.now() - scrubbedAt >= SCRUB_MS;
    if (isScrubDue && !core.tasks.stopping.aborted) {
      scrubbedAt = performance.now();
      await core.state.scrub();
    }
    if (erased > 0) core.logger.info(`Erased ${counted(erased, 'dead secret')} from the vault`);
  });
}

/** Each sweep finishes work that a crash left half done. */
export function startSweeps(core: CoreWithModels): void {
  startAbandonedSweeps(core);
  startGrantSweep(core);
  startVaultSweep(core);
}
