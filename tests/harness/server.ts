import { chmodSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { environmentOf } from '../../cli/environment.ts';
import { createLogging } from '../../cli/logging.ts';
import type { Role } from '../../cli/roles.ts';
import type { RunningServer } from '../../cli/server.ts';
import { afterOurExit } from '../stack/processes.ts';
import { afterThisFile } from './clean-up.ts';
import { type Client, clientFor, signIn } from './client.ts';
import { type TestClock, testClock } from './clock.ts';

export type Env = Record<string, string | undefined>;
export type Server = Awaited<ReturnType<typeof startServer>>;

export const ADMIN_PASSWORD = 'admin-password';
export const SECRET_KEY = 'a-test-key-of-at-least-32-characters';

let temporaryRoot: string | undefined;

/** An empty folder, which is removed when this process ends. */
export function temporaryFolder(): string {
  if (!temporaryRoot) {
    temporaryRoot = mkdtempSync(join(tmpdir(), 'almanac-test-'));
    // Some tests run a program under another account, in a folder that they open to it.
    chmodSync(temporaryRoot, 0o711);
    afterOurExit('sleep 1; rm -rf "$1"', temporaryRoot);
  }
  return mkdtempSync(join(temporaryRoot, 'folder-'));
}

/** The settings of a server on a free port. Unless `given` names a data folder, it gets an empty one. */
export function newInstallation(given: Env = {}) {
  const ownFolder = given.DATA_DIR ? undefined : temporaryFolder();
  const env: Env = {
    PORT: '0',
    TIME_ZONE: 'UTC',
    UI_DIR: process.env.UI_DIR,
    DATA_DIR: ownFolder,
    SECRET_KEY,
    ADMIN_PASSWORD,
    ...given,
  };
  function discard(): void {
    if (ownFolder) rmSync(ownFolder, { recursive: true, force: true, maxRetries: 3 });
  }
  return { env, discard };
}

export function accessTo(url: string, env: Env, demo = false) {
  return {
    url,
    env,
    dataDir: env.DATA_DIR as string,
    anonymous: clientFor(url),
    admin: (): Promise<Client> => signIn(url, 'admin', demo ? 'admin123' : ADMIN_PASSWORD),
  };
}

export interface ServerOptions {
  env?: Env;
  demo?: boolean;
  only?: Role;
}

/**
 * Starts the real server inside this process, on a free port and in an empty data folder. To kill
 * one, signal it or bound its memory, use `spawnServer`.
 */
export async function startServer(options: ServerOptions & { clock?: TestClock } = {}) {
  // Not at the top, so that the benchmark and tests of processes need not load the whole server.
  const { runServer } = await import('../../cli/server.ts');
  const { demo = false, only, clock = testClock() } = options;
  const { env, discard } = newInstallation(options.env);
  let output = '';
  let running: RunningServer | undefined;
  let graceMs = 0;

  async function run(): Promise<string> {
    const environment = environmentOf(env, demo);
    const { LOG_LEVEL, SHUTDOWN_SECONDS } = environment.settings;
    const write = (line: string) => void (output += line);
    const logging = createLogging(only ?? 'all', LOG_LEVEL, { write });
    running = await runServer(environment, { only, logging, clock });
    graceMs = SHUTDOWN_SECONDS * 1000;
    for (const notice of running.notices) write(`${notice}\n`);
    return running.url;
  }

  async function end(withinMs: number): Promise<void> {
    const ending = running;
    running = undefined;
    await ending?.stop(withinMs);
  }

  async function stop(): Promise<void> {
    await end(0);
    discard();
  }

  const url = await run();
  env.PORT = new URL(url).port;
  afterThisFile(stop);

  return {
    ...accessTo(url, env, demo),
    /** What it reads the time from: `server.clock.advance(60_000)` lets a minute pass. */
    clock,
    /** Its log, and its notices to the operator. */
    output: () => output,
    /** Stops it as SIGTERM would, and keeps its data. */
    halt: () => end(graceMs),
    /** Starts it again on the same port and data. */
    async resume(changed: Env = {}): Promise<void> {
      Object.assign(env, changed);
      await run();
    },
    stop,
  };
}
