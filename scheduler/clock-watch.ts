import { DateTime } from 'luxon';
import type { Position } from '../adapters/event-log/port.ts';
import { CLOCK_STREAM, type ClockEvent, clockMessages } from '../contracts/clock.ts';
import { CLOCK } from '../contracts/limits.ts';
import { dateOf } from '../contracts/periods.ts';
import { isoNow } from '../core/clock/clock.ts';
import type { Ahead } from '../core/clock/corrections.ts';
import { doubtClock } from '../core/clock/doubt.ts';
import type { ClockHistory } from '../core/clock/history.ts';
import { detectJumps, type SteadyRun } from '../core/clock/jumps.ts';
import { META } from '../core/installation.ts';
import { causedBy } from '../core/journal/cause.ts';
import { loadVersions } from '../core/reports/versions.ts';
import { deliveryDecider, deliveryStream } from '../domain/deliveries.ts';
import type { DeliveryState } from '../domain/delivery-state.ts';
import { clockHistory, withPresent } from '../projections/clock.ts';
import { deliveries } from '../projections/deliveries/deliveries.ts';
import { between, matching } from '../projections/engine/conditions.ts';
import type { CoreWithModels } from '../projections/engine/read-models.ts';

const PAGE = 200;

/**
 * A mail that went out on the real day of its slot was only some hours early, and is not repeated.
 * Those hours matter to an hourly report, and to one whose period had not ended.
 */
async function stands(
  core: CoreWithModels,
  delivery: DeliveryState,
  realTime: string,
): Promise<boolean> {
  if (delivery.status === 'missed') return false;
  const dueAt = Date.parse(delivery.scheduledFor);
  if (dueAt <= Date.parse(realTime) + CLOCK.toleranceMs) return true;
  const definition = (await loadVersions(core, delivery)).asked?.definition;
  if (definition?.schedule === 'Hourly') return false;
  const real = DateTime.fromISO(realTime, { zone: definition?.timeZone });
  return dueAt <= real.endOf('day').toMillis() && delivery.endDate < dateOf(real);
}

/** Frees the slots that were taken up while the clock was ahead. It is safe to repeat. */
async function voidEarlyDeliveries(core: CoreWithModels, ahead: Ahead): Promise<void> {
  const { models, journal, logger } = core;
  let count = 0;
  for (let after = ''; ;) {
    const page = await models.find(deliveries, {
      where: [
        ...between('requestedAt', ahead.earliest, ahead.latest),
        ...matching({ trigger: 'schedule', isVoid: false }),
        { op: 'gt', field: 'requestPosition', value: after },
        { op: 'lt', field: 'requestPosition', value: ahead.position },
      ],
      sort: { field: 'requestPosition', direction: 'asc' },
      limit: PAGE,
    });
    for (const delivery of page) {
      // The next start goes on with the rest.
      if (core.tasks.stopping.aborted) return;
      after = delivery.requestPosition;
      if (await stands(core, delivery, ahead.at)) continue;
      const stream = deliveryStream(delivery.id);
      const voided = await journal.execute(stream, deliveryDecider, { type: 'Void' }, causedBy());
      count += voided.events.length;
    }
    if (page.length < PAGE) break;
  }
  if (count === 0) return;
  logger.warn(
    { deliveries: count },
    'Deliveries that were made while the clock was ahead are void. Their slots are due again',
  );
}

type Jump = ClockEvent['data'];

const TICK_MS = 1000;
const CHECK_MS = 5000;
const SAVE_MS = 60_000;
const HOUR_MS = 60 * 60_000;
const PROJECTION_WAIT_MS = 1000;
const MOST_UNRECORDED = 20;
const LAST_RUN = 'clock-run';

function isWellBefore(core: CoreWithModels, instant: string): boolean {
  return core.clock.now() < Date.parse(instant) - CLOCK.toleranceMs;
}

async function record(core: CoreWithModels, data: Jump): Promise<void> {
  await doubtClock(core);
  await core.journal.record(CLOCK_STREAM, [{ type: 'ClockJumped', data }], causedBy());
}

/** Sessions, lockouts and leases from while the clock was ahead must not last that much longer. */
async function tell(core: CoreWithModels, jump: Jump): Promise<void> {
  core.logger.warn({ from: jump.from, to: jump.to }, clockMessages.jumped(jump));
  if (jump.to < jump.from) await core.state.purgeExpired().catch(() => {});
}

/** Among several servers, the last run may be that of another machine's clock. */
async function jumpWhileStopped(core: CoreWithModels): Promise<Jump | null> {
  const { config, state } = core;
  const last = config.soleServer ? await state.get<SteadyRun>(META, LAST_RUN) : null;
  if (!last || !isWellBefore(core, last.at)) return null;
  return { from: last.at, to: isoNow(core.clock), steadySince: last.since };
}

/**
 * Puts jumps of the clock on record, whether this process saw them or only the log shows them, and
 * frees the slots that they used up. Gives the clock's history as last read, or `null` until then.
 */
export function watchClock(core: CoreWithModels): () => ClockHistory | null {
  const { tasks, models, state } = core;
  const detector = detectJumps(core.clock);
  const unrecorded: Jump[] = [];
  const mended = new Set<Position>();
  const last = { checked: -Infinity, saved: -Infinity };
  let history: ClockHistory | null = null;
  let isStarting = true;
  /** After a start or a jump of its own clock, this process handles every jump that the log shows. */
  let answersForAll = true;

  /** At other times it skips a step back from its own time, since its clock may be the wrong one. */
  const answersFor = (ahead: string): boolean => answersForAll || isWellBefore(core, ahead);

  async function noteJump(jump: Jump | null): Promise<void> {
    if (!jump) return;
    if (unrecorded.length < MOST_UNRECORDED) unrecorded.push(jump);
    answersForAll = true;
    await tell(core, jump);
  }

  async function recordJumps(): Promise<void> {
    await noteJump(detector.look());
    if (isStarting) await noteJump(await jumpWhileStopped(core));
    isStarting = false;
    for (const jump of [...unrecorded]) {
      await record(core, jump);
      unrecorded.shift();
      last.saved = -Infinity;
    }
    if (!core.config.soleServer || core.clock.uptime() - last.saved < SAVE_MS) return;
    await state.set(META, LAST_RUN, detector.run());
    last.saved = core.clock.uptime();
  }

  /**
   * Records a step back that only the log shows, and says whether it did. It records a few an hour
   * at most, because a machine whose clock stays wrong makes such a step with each of its events.
   */
  async function recordUntold(known: ClockHistory): Promise<boolean> {
    const { untold } = withPresent(known, isoNow(core.clock));
    if (!untold || !answersFor(untold.from)) return false;
    // What this process saw itself is better evidence, and comes first.
    await noteJump(detector.look());
    if (unrecorded.length > 0) return true;
    const { count } = await state.increment('ClockJumped', HOUR_MS);
    if (count > CLOCK.foundJumpsPerHour) return false;
    const jump = { ...untold, steadySince: null };
    await tell(core, jump);
    await record(core, jump);
    return true;
  }

  async function check(): Promise<void> {
    if (!(await models.built())) return;
    const isCurrent = await models.reached(await core.log.end(), PROJECTION_WAIT_MS);
    history = await clockHistory(models);
    if (!isCurrent) return;
    if (await recordUntold(history)) {
      // A machine that is ahead takes up its slots in one burst. Were each tick of it recorded, the
      // hour's records could be used up before its last delivery.
      last.checked = core.clock.uptime();
      return;
    }
    for (const correction of history.corrections) {
      if (correction.was !== 'ahead' || mended.has(correction.position)) continue;
      if (correction.position > history.toldUpTo || !answersFor(correction.latest)) continue;
      await voidEarlyDeliveries(core, correction);
      mended.add(correction.position);
    }
    const held = new Set(history.corrections.map(({ position }) => position));
    for (const position of mended) if (!held.has(position)) mended.delete(position);
    answersForAll = unrecorded.length > 0;
    last.checked = core.clock.uptime();
  }

  tasks.repeat('Watching the clock', TICK_MS, async () => {
    await recordJumps();
    if (answersForAll || core.clock.uptime() - last.checked >= CHECK_MS) await check();
  });
  return () => history;
}
