import type { ProbeResult } from '../../../contracts/administration.ts';
import { clockMessages, type Jump } from '../../../contracts/clock.ts';
import { CLOCK } from '../../../contracts/limits.ts';
import { isoNow } from '../../../core/clock/clock.ts';
import type { Correction } from '../../../core/clock/corrections.ts';
import { clockHistory, withPresent } from '../../clock.ts';
import { sharedSchedules } from '../../dashboard/upcoming-runs.ts';
import { projectionFailure } from '../../engine/projector.ts';
import type { CoreWithModels } from '../../engine/read-models.ts';
import { RELAY } from '../../relay.ts';
import { reports } from '../../reports.ts';
import { failing, type Finding, healthy, probe, warning } from './probe.ts';

const SLOW_LAG_MS = 5000;
const STUCK_LAG_MS = 60_000;
const SLOW_ANSWER_MS = 1000;
const MOST_NAMED = 5;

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

async function schedulesFinding(core: CoreWithModels): Promise<Finding> {
  if (!(await core.models.built())) return healthy('Not known until the read models are built');
  const stranded = (await sharedSchedules(core, null)).filter(({ first }) => !first);
  if (stranded.length === 0) return healthy('Every active report has a next run');
  const names: string[] = [];
  for (const { where } of stranded.slice(0, MOST_NAMED + 1)) {
    const found = await core.models.find(reports, { where, limit: MOST_NAMED + 1 });
    names.push(...found.map(({ definition }) => definition.name));
  }
  const more = names.length > MOST_NAMED ? ' and more' : '';
  return warning(`A calendar leaves no day for ${names.slice(0, MOST_NAMED).join(', ')}${more}`);
}

/** An edit of a calendar can leave a report, whose own schedule did not change, without a next run. */
export function probeSchedules(core: CoreWithModels): Promise<ProbeResult> {
  return probe('emailService', 'Schedules', () => schedulesFinding(core));
}
