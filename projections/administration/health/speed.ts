import type { ProbeResult } from '../../../contracts/administration.ts';
import { projectionFailure } from '../../engine/projector.ts';
import type { CoreWithModels } from '../../engine/read-models.ts';
import { RELAY } from '../../relay.ts';
import { failing, type Finding, healthy, probe, warning } from './probe.ts';

const SLOW_LAG_MS = 5000;
const STUCK_LAG_MS = 60_000;
const SLOW_ANSWER_MS = 1000;

async function lag(core: CoreWithModels): Promise<Finding> {
  const failure = await projectionFailure(core);
  if (failure) return failing(failure);
  if (!(await core.models.built())) return warning('The read models are being built');
  const ms = await core.models.lagMs();
  if (ms < SLOW_LAG_MS) return healthy(`${ms} ms`);
  const behind = `${Math.round(ms / 1000)} s. Is the projections role running?`;
  return (ms < STUCK_LAG_MS ? warning : failing)(behind);
}

/** One read from each store in turn, which is what an ordinary request needs. */
async function latency({ log, state, reads }: CoreWithModels): Promise<Finding> {
  const started = performance.now();
  await log.end();
  await state.checkpoint(RELAY);
  await reads.head();
  const ms = Math.ceil(performance.now() - started);
  return (ms < SLOW_ANSWER_MS ? healthy : warning)(`${ms} ms for a read from each store`);
}

export function probeSpeed(core: CoreWithModels): Promise<ProbeResult[]> {
  return Promise.all([
    probe('performance', 'Projection lag', () => lag(core)),
    probe('performance', 'Latency', () => latency(core)),
  ]);
}
