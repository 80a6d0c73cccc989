// For tests that are about a process: a crash, a signal, its memory or what a command prints.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { tmpdir } from 'node:os';
import { fileURLToPath } from 'node:url';
import { SETTING_NAMES } from '../../cli/settings.ts';
import { afterOurExit } from '../stack/processes.ts';
import { accessTo, type Env, newInstallation, type Server, type ServerOptions } from './server.ts';

export type ServerProcess = Awaited<ReturnType<typeof spawnServer>>;

/** `npm test` builds first and runs the build. On its own, vitest runs the source. */
export const ENTRY = process.env.ALMANAC_BUILT
  ? [fileURLToPath(new URL('../../dist/cli/almanac.js', import.meta.url))]
  : [
      '--import',
      import.meta.resolve('tsx'),
      fileURLToPath(new URL('../../cli/almanac.ts', import.meta.url)),
    ];

/** Runs the real command, away from the developer's own settings and `.env`. */
function launch(
  args: string[],
  env: Env,
  [program, ...leading] = [process.execPath, ...ENTRY],
): { child: ChildProcess; output: { stdout: string; all: string } } {
  const ownSettings = SETTING_NAMES.map((name) => [name, undefined]);
  const child = spawn(program, [...leading, ...args], {
    cwd: tmpdir(),
    env: { ...process.env, ...Object.fromEntries(ownSettings), ...env },
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  child.once('exit', afterOurExit('kill -9 "$1"', String(child.pid)));
  const output = { stdout: '', all: '' };
  child.stdout.setEncoding('utf8').on('data', (text) => {
    output.stdout += text;
    output.all += text;
  });
  child.stderr.setEncoding('utf8').on('data', (text) => (output.all += text));
  return { child, output };
}

/** Runs a command to its end: `almanac(['rebuild'], server.env)`. */
export async function almanac(args: string[], env: Env = {}) {
  const { child, output } = launch(args, env);
  const [code] = await once(child, 'close');
  return { code: code as number | null, stdout: output.stdout, output: output.all };
}

async function untilReady(args: string[], env: Env, command?: string[]) {
  const { child, output } = launch(args, env, command);
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout?.on('data', () => {
      const found = /ready at (\S+)\n/.exec(output.stdout)?.[1];
      if (found) resolve(found);
    });
    child.once('close', (code) => reject(new Error(`almanac ended with ${code}:\n${output.all}`)));
  });
  return { child, output, url };
}

interface ProcessOptions extends ServerOptions {
  /** What to run in place of this checkout's `almanac`. */
  command?: string[];
}

/** Starts `almanac start` as a process of its own, on a free port and in an empty data folder. */
export async function spawnServer(options: ProcessOptions = {}) {
  const { demo, only, command } = options;
  const args = ['start', ...(demo ? ['--demo'] : []), ...(only ? ['--only', only] : [])];
  const { env, discard } = newInstallation(options.env);
  let running = await untilReady(args, env, command);
  env.PORT = new URL(running.url).port;
  let earlierOutput = '';

  /** Ends the process and keeps its data. Gives its exit code. */
  async function halt(signal: NodeJS.Signals = 'SIGKILL'): Promise<number | null> {
    const { child } = running;
    if (child.exitCode === null && child.signalCode === null) {
      child.kill(signal);
      await once(child, 'exit');
    }
    return child.exitCode;
  }

  return {
    ...accessTo(running.url, env, demo),
    pid: () => running.child.pid as number,
    output: () => earlierOutput + running.output.all,
    halt,
    /** Starts it again on the same port and data. */
    async resume(changed: Env = {}): Promise<void> {
      earlierOutput += running.output.all;
      running = await untilReady(args, Object.assign(env, changed), command);
    },
    async stop(): Promise<void> {
      await halt();
      discard();
    },
  };
}

/**
 * Moves a server into a process of its own for `work`, kills that with SIGKILL, and starts the
 * server again here. The port and the data stay, so its clients go on working.
 */
export async function crashAfter<T>(server: Server, work: () => Promise<T>): Promise<T> {
  await server.halt();
  const doomed = await spawnServer({ env: server.env });
  try {
    return await work();
  } finally {
    await doomed.halt();
    await server.resume();
  }
}
