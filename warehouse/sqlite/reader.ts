import { fork } from 'node:child_process';
import { createRequire } from 'node:module';
import { extname } from 'node:path';
import { fileURLToPath, pathToFileURL } from 'node:url';
import { QueryError } from '../errors.ts';
import { unreachable } from '../unreachable.ts';
import type { Order, Reply } from './child.ts';
import { MAX_MEMORY_MB, OUT_OF_MEMORY } from './watchdog.ts';

/** A child process that runs one query at a time. */
export interface Reader {
  ask(order: Order): Promise<Reply>;
  isAlive(): boolean;
  /** An idle reader does not keep this process from exiting. */
  setIdle(isIdle: boolean): void;
  kill(): Promise<void>;
}

/** The child gets none of the server's settings, which hold secrets. */
const INHERITED = ['TMPDIR', 'SQLITE_TMPDIR', 'TEMP', 'SystemRoot', 'TZDIR', 'LD_LIBRARY_PATH'];

export function startReader(): Reader {
  const extension = extname(import.meta.url);
  const entry = fileURLToPath(new URL(`./child${extension}`, import.meta.url));
  const child = fork(entry, [String(process.pid)], {
    execArgv: extension === '.ts' ? ['--import', tsxUrl()] : [],
    env: Object.fromEntries(INHERITED.map((name) => [name, process.env[name]])),
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
  });
  const handles = [child, child.channel, child.stderr] as Partial<NodeJS.RefCounted>[];
  let complaint = '';
  let death: Error | undefined;
  let waiting: { resolve(reply: Reply): void; reject(error: Error): void } | undefined;

  child.stderr?.on('data', (text: Buffer) => (complaint = (complaint + String(text)).slice(-2000)));
  child.on('message', (reply: Reply) => waiting?.resolve(reply));
  child.on('error', (error) => waiting?.reject(unreachable(error)));
  const closed = new Promise<void>((resolve) => {
    child.on('close', (code, signal) => {
      death = causeOfDeath(complaint, signal ?? code);
      waiting?.reject(death);
      resolve();
    });
  });

  const setIdle = (isIdle: boolean): void =>
    handles.forEach((handle) => (isIdle ? handle?.unref?.() : handle?.ref?.()));

  return {
    ask: (order) =>
      new Promise((resolve, reject) => {
        if (death) return reject(death);
        waiting = { resolve, reject };
        child.send(order);
      }),
    isAlive: () => child.connected && !child.killed,
    setIdle,
    kill() {
      setIdle(false);
      child.kill('SIGKILL');
      return closed;
    },
  };
}

function causeOfDeath(complaint: string, status: string | number | null): Error {
  if (!complaint.includes(OUT_OF_MEMORY)) {
    return unreachable(`The query's process ended (${status}) ${complaint}`.trim());
  }
  return new QueryError('size_limit', `The query needs more than ${MAX_MEMORY_MB} MB of memory`);
}

function tsxUrl(): string {
  return pathToFileURL(createRequire(import.meta.url).resolve('tsx')).href;
}
