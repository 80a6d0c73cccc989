import type { ProbeResult } from '../../../contracts/administration.ts';
import { RELAY } from '../../../projections/relay.ts';
import { projectionFailure } from '../../../projections/engine/projector.ts';
import type { Api } from '../../api.ts';
import { failing, type Finding, healthy, probe, warning } from './probe.ts';

const SLOW_LAG_MS = 5000;
const STUCK_LAG_MS = 60_000;
const SLOW_ANSWER_MS = 1000;

async function lag(api: Api): Promise<Finding> {
  const failure = await projectionFailure(api);
  if (failure) return failing(failure);
  if (!(await api.models.built())) return warning('The read models are being built');
  const ms = await api.models.lagMs();
  if (ms < SLOW_LAG_MS) return healthy(`${ms} ms`);
  const behind = `${Math.round(ms / 1000)} s. Is the projections role running?`;
  return (ms < STUCK_LAG_MS ? warning : failing)(behind);
}

/** One read from each store in turn, which is what an ordinary request needs. */
async function latency({ log, state, reads }: Api): Promise<Finding> {
  const started = performance.now();
  await log.end();
  await state.checkpoint(RELAY);
  await reads.head();
  const ms = Math.ceil(performance.now() - started);
  return (ms < SLOW_ANSWER_MS ? healthy : warning)(`${ms} ms for a read from each store`);
}

export function probeSpeed(api: Api): Promise<ProbeResult[]> {
  return Promise.all([
    probe('performance', 'Projection lag', () => lag(api)),
    probe('performance', 'Latency', () => latency(api)),
  ]);
}
