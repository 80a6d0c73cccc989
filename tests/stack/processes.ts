import { execFile, spawn, type SpawnOptions } from 'node:child_process';
import { closeSync, existsSync, openSync, readdirSync, readFileSync } from 'node:fs';
import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Account {
  uid?: number;
  gid?: number;
}

/** Runs a program to its end and gives its output. A failure quotes what it printed. */
export function run(
  command: string,
  args: string[],
  options: Account & Pick<SpawnOptions, 'cwd' | 'env'> = {},
): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = execFile(command, args, { maxBuffer: 2 ** 26, ...options }, (error, stdout) => {
      if (error) reject(new Error(`${error.message}\n${stdout.slice(-3000)}`, { cause: error }));
      else resolve(stdout);
    });
    child.stdin?.end();
  });
}

/**
 * Has a shell run `script` when this process ends, even by kill -9: the shell waits on a pipe
 * that only we hold open. Returns a function that calls it off.
 */
export function afterOurExit(script: string, ...args: string[]): () => void {
  const shell = spawn('/bin/sh', ['-c', `read _; ${script}`, 'sh', ...args], {
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  shell.unref();
  (shell.stdin as Socket).unref();
  return () => void shell.kill('SIGKILL');
}

export interface Launch extends Account {
  name: string;
  command: string;
  args: string[];
  env?: Record<string, string>;
  cwd: string;
  log: string;
  /** Asked until it gives true. A rejection means "not yet". */
  ready(): Promise<boolean>;
  /** The signal that ends it at once, as a crash would. */
  crashSignal?: NodeJS.Signals;
}

export interface Running {
  signal(name: NodeJS.Signals): Promise<void>;
  /** Settles with an account of how it ended. */
  ended: Promise<string>;
  crash(): Promise<void>;
  shutDown(): Promise<void>;
}

const START_LIMIT_MS = 170_000;
const SHUTDOWN_LIMIT_MS = 8_000;

/** Starts a server and waits until it is ready. It never outlives this process. */
export async function launch(server: Launch): Promise<Running> {
  const { name, cwd, uid, gid, crashSignal = 'SIGKILL' } = server;
  const log = openSync(server.log, 'a');
  const child = spawn(server.command, server.args, {
    cwd,
    uid,
    gid,
    env: { ...process.env, ...server.env },
    // Out of the terminal's reach, so that Ctrl-C goes to us and we stop servers in order.
    detached: true,
    stdio: ['ignore', log, log],
  });
  closeSync(log);
  await new Promise((resolve, reject) => child.once('spawn', resolve).once('error', reject));
  const pid = child.pid as number;
  const callOff = afterOurExit('kill -s "$1" "$2"', crashSignal.slice('SIG'.length), `${pid}`);

  let alive = true;
  const ended = new Promise<string>((resolve) => {
    child.once('exit', (code, signal) => {
      alive = false;
      callOff();
      resolve(`${name} ended with ${signal ?? `exit code ${code}`}.\n${tailOf(server.log)}`);
    });
  });

  async function end(signal: NodeJS.Signals): Promise<void> {
    child.kill(signal);
    // A test may have frozen it with SIGSTOP.
    child.kill('SIGCONT');
    const force = setTimeout(() => child.kill('SIGKILL'), SHUTDOWN_LIMIT_MS);
    await ended;
    clearTimeout(force);
  }

  const deadline = Date.now() + START_LIMIT_MS;
  while (!(await server.ready().catch(() => false))) {
    if (!alive) throw new Error(await ended);
    if (Date.now() > deadline) {
      await end(crashSignal);
      throw new Error(`${name} was not ready in ${START_LIMIT_MS / 1000} s. ${await ended}`);
    }
    await sleep(100);
  }
  return {
    async signal(signal) {
      child.kill(signal);
      // On a busy machine, its other threads go on answering until one of them has taken the signal.
      while (signal === 'SIGSTOP' && alive && hasRunningThread(child.pid)) await sleep(5);
    },
    ended,
    crash: () => end(crashSignal),
    shutDown: () => end('SIGINT'),
  };
}

/** False where there is no /proc to tell. */
function hasRunningThread(pid: number | undefined): boolean {
  const threads = `/proc/${pid}/task`;
  if (!existsSync(threads)) return false;
  try {
    return readdirSync(threads).some(
      (id) => !/\) [TtZX] /.test(readFileSync(`${threads}/${id}/stat`, 'latin1')),
    );
  } catch {
    // A thread ended while they were being read.
    return true;
  }
}

function tailOf(log: string): string {
  try {
    return readFileSync(log, 'utf8').slice(-3000);
  } catch {
    return '';
  }
}
