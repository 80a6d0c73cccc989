import type { HealthStatus, HealthTile, SystemHealth } from '../../../contracts/administration.ts';
import type { Dashboard } from '../../../contracts/dashboard.ts';
import { isoNow } from '../../../core/clock/clock.ts';
import type { CoreWithModels } from '../../engine/read-models.ts';
import { probeDestinations } from './destinations.ts';
import { probeMail } from './mail.ts';
import { worstOf } from './probe.ts';
import { probeDataSources, probeStores } from './stores.ts';
import { probeClock, probeSchedules, probeSpeed } from './timing.ts';

interface Check {
  health: SystemHealth;
  /** What any user may know: no names, and no causes. */
  status: Dashboard['status'];
}

const SHARED_MS = 10_000;
const latest = new WeakMap<CoreWithModels, { startedAt: number; check: Promise<Check> }>();

async function probeAll(core: CoreWithModels): Promise<Check> {
  const checkedAt = isoNow(core.clock);
  const [speed, stores, sources, mail, clock] = await Promise.all([
    probeSpeed(core),
    probeStores(core),
    probeDataSources(core),
    probeMail(core),
    probeClock(core),
  ]);
  const details = [...stores, ...sources, ...mail, ...speed, clock];
  const of = (tile: HealthTile): HealthStatus =>
    worstOf(details.filter((result) => result.tile === tile));
  const shared = { database: of('database'), emailService: of('emailService') };
  const storage = details.filter(({ tile }) => tile === 'storage');
  return {
    health: {
      ...shared,
      storage: of('storage'),
      performance: of('performance'),
      details,
      checkedAt,
    },
    status: { ...shared, reportEngine: worstOf([...sources, ...storage, ...speed, clock]) },
  };
}

function sharedCheck(core: CoreWithModels): Promise<Check> {
  const check = probeAll(core);
  latest.set(core, { startedAt: performance.now(), check });
  return check;
}

/** For the dashboard, which every user polls: they all share one check every few seconds. */
export function recentCheck(core: CoreWithModels): Promise<Check> {
  const last = latest.get(core);
  return last && performance.now() - last.startedAt < SHARED_MS ? last.check : sharedCheck(core);
}

/** Probes everything now, also what only admins can mend and the dashboard should not wait for. */
export async function checkNow(core: CoreWithModels): Promise<Pick<Check, 'health'>> {
  const [{ health }, schedules, destinations] = await Promise.all([
    sharedCheck(core),
    probeSchedules(core),
    probeDestinations(core),
  ]);
  const details = [...health.details, schedules, ...destinations];
  return {
    health: {
      ...health,
      emailService: worstOf(details.filter(({ tile }) => tile === 'emailService')),
      ...(destinations.length > 0 && { destinations: worstOf(destinations) }),
      details,
    },
  };
}
