import type { ProbeResult } from '../../../contracts/administration.ts';
import { clockMessages, type Jump } from '../../../contracts/clock.ts';
import { CLOCK } from '../../../contracts/limits.ts';
import { isoNow } from '../../../core/clock/clock.ts';
import type { Correction } from '../../../core/clock/corrections.ts';
import { clockHistory, withPresent } from '../../clock.ts';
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

/** Which time was wrong, if the last correction is about this jump. */
function verdictOn({ from, to }: Jump, last: Correction | undefined): string | null {
  if (!last) return null;
  const isAt = (time: string): boolean =>
    Math.abs(Date.parse(time) - Date.parse(last.at)) <= CLOCK.toleranceMs;
  if (last.was === 'ahead') return to < from && isAt(to) ? clockMessages.wasAhead : null;
  return (to < from ? isAt(from) : from < last.at) ? clockMessages.wasBehind : null;
}

async function clockFinding({ models, clock }: CoreWithModels): Promise<Finding> {
  if (!(await models.built())) return warning('Not known until the read models are built');
  const { behind, latest, lastJump, corrections } = withPresent(
    await clockHistory(models),
    isoNow(clock),
  );
  if (behind) {
    return failing(
      clockMessages.behind({ from: new Date(latest).toISOString(), to: isoNow(clock) }),
    );
  }
  if (!lastJump || clock.now() - Date.parse(lastJump.noticedAt) > CLOCK.warningMs) {
    return healthy('Agrees with the event log');
  }
  const told = clockMessages.jumped(lastJump);
  const verdict = verdictOn(lastJump, corrections.at(-1));
  return warning(verdict ? `${told}. ${verdict}` : told);
}

export function probeClock(core: CoreWithModels): Promise<ProbeResult> {
  return probe('performance', 'Clock', () => clockFinding(core));
}
