import { interruptIfAbandoned } from '../../core/batches/record-outcome.ts';
import { batches } from '../../projections/batches.ts';
import { matching } from '../../projections/engine/conditions.ts';
import type { Api } from '../api.ts';

const SWEEP_MS = 3000;

async function sweep(api: Api): Promise<void> {
  if (!(await api.models.built())) return;
  const running = await api.models.find(batches, { where: matching({ status: 'running' }) });
  for (const { id } of running) await interruptIfAbandoned(api, id);
}

/** Marks as interrupted the batches whose server died. */
export function startBatchSweep(api: Api): void {
  api.tasks.repeat('Looking for abandoned batches', SWEEP_MS, () => sweep(api));
}
