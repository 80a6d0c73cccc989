import type { Position } from '../../adapters/event-log/port.ts';
import { CLOCK_STREAM, type ClockEvent, clockMessages } from '../../contracts/clock.ts';
import { CLOCK } from '../../contracts/limits.ts';
import { isoNow } from '../../core/clock/clock.ts';
import { doubtClock } from '../../core/clock/doubt.ts';
import type { ClockHistory } from '../../core/clock/history.ts';
import { detectJumps, type SteadyRun } from '../../core/clock/jumps.ts';
import { META } from '../../core/installation.ts';
import { causedBy } from '../../core/journal/cause.ts';
import { clockHistory, withPresent } from '../../projections/clock.ts';
import type { Api } from '../api.ts';
import { voidEarlyDeliveries } from './early-deliveries.ts';

type Jump = ClockEvent['data'];

const TICK_MS = 1000;
const CHECK_MS = 5000;
const SAVE_MS = 60_000;
const HOUR_MS = 60 * 60_000;
const PROJECTION_WAIT_MS = 1000;
const MOST_UNRECORDED = 20;
const LAST_RUN = 'clock-run';

function isWellBefore(api: Api, instant: string): boolean {
  return api.clock.now() < Date.parse(instant) - CLOCK.toleranceMs;
}

async function record(api: Api, data: Jump): Promise<void> {
  await doubtClock(api);
  await api.journal.record(CLOCK_STREAM, [{ type: 'ClockJumped', data }], causedBy());
}

/** Sessions, lockouts and leases from while the clock was ahead must not last that much longer. */
async function tell(api: Api, jump: Jump): Promise<void> {
  api.logger.warn({ from: jump.from, to: jump.to }, clockMessages.jumped(jump));
  if (jump.to < jump.from) await api.state.purgeExpired().catch(() => {});
}

/** Among several servers, the last run may be that of another machine's clock. */
async function jumpWhileStopped(api: Api): Promise<Jump | null> {
const { config, state } = api;
  const last = config.soleServer ? await state.get<SteadyRun>(META, LAST_RUN) : null;
  if (!last || !isWellBefore(api, last.at)) return null;
  return { from: last.at, to: isoNow(api.clock), steadySince: last.since };
}

/**
 * Puts jumps of the clock on record, whether this process saw them or only the log shows them, and
 * frees the slots that they used up. Gives the clock's history as last read, or `null` until then.
 */
export function watchClock(api: Api): () => ClockHistory | null {
  const { tasks, models, state } = api;
  const detector = detectJumps(api.clock);
  const unrecorded: Jump[] = [];
  const mended = new Set<Position>();
  const last = { checked: -Infinity, saved: -Infinity };
  let history: ClockHistory | null = null;
  let isStarting = true;
  /** After a start or a jump of its own, this process sees to whatever the log shows. */
  let answersForAll = true;

  /** Otherwise it leaves alone a step back from its own time: it may be the one that is ahead. */
  const answersFor = (ahead: string): boolean => answersForAll || isWellBefore(api, ahead);

  async function noteJump(jump: Jump | null): Promise<void> {
    if (!jump) return;
    if (unrecorded.length < MOST_UNRECORDED) unrecorded.push(jump);
    answersForAll = true;
    await tell(api, jump);
  }

  async function recordJumps(): Promise<void> {
    await noteJump(detector.look());
    if (isStarting) await noteJump(await jumpWhileStopped(api));
    isStarting = false;
    for (const jump of [...unrecorded]) {
      await record(api, jump);
      unrecorded.shift();
      last.saved = -Infinity;
    }
    if (!api.config.soleServer || api.clock.uptime() - last.saved < SAVE_MS) return;
    await state.set(META, LAST_RUN, detector.run());
    last.saved = api.clock.uptime();
  }

  /** Says whether it did. A machine that stays wrong makes a step back with each of its events. */
  async function recordUntold(known: ClockHistory): Promise<boolean> {
    const { untold } = withPresent(known, isoNow(api.clock));
    if (!untold || !answersFor(untold.from)) return false;
    // What this process saw itself is better evidence, and comes first.
    await noteJump(detector.look());
    if (unrecorded.length > 0) return true;
    const { count } = await state.increment('ClockJumped', HOUR_MS);
    if (count > CLOCK.foundJumpsPerHour) return false;
    const jump = { ...untold, steadySince: null };
    await tell(api, jump);
    await record(api, jump);
    return true;
  }

  async function check(): Promise<void> {
    if (!(await models.built())) return;
    const isCurrent = await models.reached(await api.log.end(), PROJECTION_WAIT_MS);
    history = await clockHistory(models);
    if (!isCurrent || (await recordUntold(history))) return;
    for (const correction of history.corrections) {
      if (correction.was !== 'ahead' || mended.has(correction.position)) continue;
      if (correction.position > history.toldUpTo || !answersFor(correction.latest)) continue;
      await voidEarlyDeliveries(api, correction);
      mended.add(correction.position);
    }
    const held = new Set(history.corrections.map(({ position }) => position));
    for (const position of mended) if (!held.has(position)) mended.delete(position);
    answersForAll = unrecorded.length > 0;
    last.checked = api.clock.uptime();
  }

  tasks.repeat('Watching the clock', TICK_MS, async () => {
    await recordJumps();
    if (answersForAll || api.clock.uptime() - last.checked >= CHECK_MS) await check();
  });
  return () => history;
}
