import { type Position, START } from '../adapters/event-log/port.ts';
import type { Condition } from '../adapters/read-store/port.ts';
import { counted } from '../contracts/counted.ts';
import { resourceOf } from '../core/access/resources.ts';
import { interruptIfAbandoned } from '../core/batches/record-outcome.ts';
import { failAbandoned } from '../core/executions/commands.ts';
import { forgetResource } from '../core/grants/commands.ts';
import { causedBy } from '../core/journal/cause.ts';
import { vaultSweeper } from '../core/vault/sweep.ts';
import { grantsOf, resourceKey } from '../domain/access.ts';
import { grantDecider } from '../domain/grants.ts';
import { batches } from '../projections/batches.ts';
import { dataSources } from '../projections/data-sources.ts';
import { matching, NOT_DELETED } from '../projections/engine/conditions.ts';
import type { CoreWithModels } from '../projections/engine/read-models.ts';
import { executions } from '../projections/executions.ts';
import { reports } from '../projections/reports.ts';
import { uploads } from '../projections/uploads.ts';
import { users } from '../projections/users.ts';

const EXECUTION_SWEEP_MS = 3000;

/** Sees to it that no execution stays `running` after its process has died. */
export function startExecutionSweep(core: CoreWithModels): void {
  core.tasks.repeat('Ending abandoned executions', EXECUTION_SWEEP_MS, async () => {
    const running = await core.models.find(executions, { where: matching({ status: 'running' }) });
    await failAbandoned(core, running);
  });
}

const BATCH_SWEEP_MS = 3000;

async function interruptAbandoned(core: CoreWithModels): Promise<void> {
  if (!(await core.models.built())) return;
  const running = await core.models.find(batches, { where: matching({ status: 'running' }) });
  for (const { id } of running) await interruptIfAbandoned(core, id);
}

/** Marks as interrupted the batches whose server died. */
export function startBatchSweep(core: CoreWithModels): void {
  core.tasks.repeat('Looking for abandoned batches', BATCH_SWEEP_MS, () =>
    interruptAbandoned(core),
  );
}

const GRANT_SWEEP_MS = 10_000;

async function revokeOrphans(core: CoreWithModels, deletedAfter: Position): Promise<void> {
  const { models, access } = core;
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
    if (state.grantees.get(key)?.size) await forgetResource(core, resource, causedBy());
  }
  for (const { id: userId, username } of accounts) {
    if (grantsOf(state, userId).size === 0) continue;
    await access.execute(grantDecider, { type: 'ForgetUser', userId, username }, causedBy());
  }
}

/** A deletion and its revocations can be separate appends. This ends one that was cut off between. */
export function startGrantSweep(core: CoreWithModels): void {
  let swept = START;
  core.tasks.repeat('Revoking the grants of what was deleted', GRANT_SWEEP_MS, async () => {
    const head = await core.reads.head();
    if (!head || head.checkpoint <= swept || !(await core.models.built())) return;
    await revokeOrphans(core, swept);
    swept = head.checkpoint;
  });
}

const VAULT_SWEEP_MS = 60_000;
const SCRUB_MS = 60 * 60_000;

async function secretsInUse({ access, models }: CoreWithModels): Promise<Set<string>> {
  const accounts = [...(await access.current()).accounts.values()];
  const sources = await models.find(dataSources, { where: [NOT_DELETED] });
  return new Set([
    ...accounts.flatMap(({ credentialId }) => credentialId ?? []),
    ...sources.map(({ definition }) => definition.secretId),
  ]);
}

/** Erases what a command could not: it crashed, met a backup, or ran in a version that kept all. */
export function startVaultSweep(core: CoreWithModels): void {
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
