import { existsSync } from 'node:fs';
import { lockFolder } from '../adapters/sqlite/folder-lock.ts';
import { storedZoneWarning, zoneProblem } from '../contracts/time-zones.ts';
import type { Clock } from '../core/clock/clock.ts';
import type { Core } from '../core/core.ts';
import { openInstallation } from '../core/installation.ts';
import { createTasks } from '../core/runtime/tasks.ts';
import { ensureFirstAdmin } from '../core/users/first-admin.ts';
import { ALL_PROJECTIONS } from '../projections/all.ts';
import { rebuild } from '../projections/engine/rebuild.ts';
import { checkDemoSettings, DEMO_NOTICE, seedDemo } from './demo/seed.ts';
import { type Environment, localUrl, secretKeyFile } from './environment.ts';
import { listen } from './listener.ts';
import type { Logging } from './logging.ts';
import { openCore } from './open-core.ts';
import { type Role, ROLES, startRoles } from './roles.ts';

const LOG_FLUSH_MS = 1000;

function checkCanSplit({ settings, onServices }: Environment): void {
  if (!onServices)
    throw new Error(
      '--only needs EVENTSTORE_URL, MONGODB_URL and KAFKA_BROKERS: the embedded stores serve one process',
    );
  if (!settings.WAREHOUSE_URL)
    throw new Error('--only needs WAREHOUSE_URL: the embedded warehouse serves one process');
}

/** An abbreviation stops only a new installation. One in use starts as it did, with a warning. */
function checkTimeZone({ config, logger }: Core, isBeingSet: boolean): string[] {
  const warning = storedZoneWarning('TIME_ZONE', config.timeZone);
  if (!warning) return [];
  if (isBeingSet) throw new Error(`TIME_ZONE ${zoneProblem(config.timeZone)}`);
  logger.warn(warning);
  return [warning];
}

/** Makes a new installation usable, and gives what its operator should be told. */
async function setUp(
  core: Core,
  environment: Environment,
  roles: readonly Role[],
): Promise<{ installationId: string; notices: string[] }> {
  const { settings, demo } = environment;
  const installation = await openInstallation(core);
  const isNew = (await core.access.current()).usersEverCreated === 0;
  const notices = checkTimeZone(core, isNew && settings.TIME_ZONE !== undefined);
  if (isNew && !(await core.reads.head())) {
    // So that the roles can start in any order. If another wins this race, its read models serve.
    await rebuild(core, { projections: ALL_PROJECTIONS, installationId: installation.id }).catch(
      () => {},
    );
  }
  if (demo) await seedDemo(core);
  if (demo || installation.isDemo) notices.push(DEMO_NOTICE);
  if (roles.includes('api') && !demo) {
    const admin = {
      username: settings.ADMIN_USERNAME,
      email: settings.ADMIN_EMAIL,
      password: settings.ADMIN_PASSWORD,
    };
    const link = await ensureFirstAdmin(core, admin);
    if (link) notices.push(`Set the first admin's password with this one-time link: ${link}`);
  }
  if (!demo && !settings.SECRET_KEY && existsSync(secretKeyFile(environment))) {
    notices.push(
      `Keep a copy of ${secretKeyFile(environment)} elsewhere. Backups leave it out, and a restore needs it.`,
    );
  }
  return { installationId: installation.id, notices };
}

export interface ServerOptions {
  /** The one role to run. Default: all of them. */
  only?: Role;
  logging: Logging;
  clock: Clock;
}

export interface RunningServer {
  url: string;
  /** What the operator should be told. */
  notices: string[];
  /** Takes no new work, gives the work in hand `graceMs` to finish, and closes the stores. */
  stop(graceMs: number): Promise<void>;
}

/** Opens the port and the stores, and starts the roles. After a failure, end the process. */
export async function runServer(
  environment: Environment,
  { only, logging: { logger, flush }, clock }: ServerOptions,
): Promise<RunningServer> {
  const { settings, demo, dataDir, onServices } = environment;
  if (only) checkCanSplit(environment);
  if (demo) checkDemoSettings(settings);
  const roles = only ? [only] : ROLES;

  const listener = await listen(settings.HOST, settings.PORT, settings.limits);
  settings.PORT = listener.port;
  const unlock = onServices ? null : lockFolder(dataDir);
  const { core, close } = await openCore(environment, logger, clock);
  const { installationId, notices } = await setUp(core, environment, roles);
  const background = createTasks(logger, core.tasks.processId);
  const handler = await startRoles(core, environment, { roles, installationId, background });
  core.tasks.repeat('Storing the log', LOG_FLUSH_MS, () => flush(core.state));
  listener.serve(handler);
  logger.info('Started');

  async function stop(graceMs: number): Promise<void> {
    logger.info('Stopping');
    const deadline = performance.now() + graceMs;
    const backgroundStopped = background.stop(graceMs);
    // The rest outlasts the requests, because a command waits for the projections and may start a run.
    await listener.close(graceMs);
    await core.tasks.stop(Math.max(0, deadline - performance.now()));
    await backgroundStopped;
    await flush(core.state).catch(() => {});
    await close();
    unlock?.();
  }

  return { url: localUrl(settings.HOST, listener.port), notices, stop };
}
