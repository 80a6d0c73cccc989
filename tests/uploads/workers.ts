import { execFileSync } from 'node:child_process';
import { expect } from 'vitest';
import type { ServerProcess } from '../harness/process.ts';

/** The upload workers of a server, live or orphaned. Each has its server's id as an argument. */
export function workersOf(pid: number): number[] {
  const lines = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,args='], { encoding: 'utf8' }).split(
    '\n',
  );
  const mark = new RegExp(`batches/worker/main\\.[jt]s ${pid} `);
  return lines.filter((line) => mark.test(line)).map((line) => parseInt(line));
}

export function signalWorkers(server: ServerProcess, signal: NodeJS.Signals): number {
  const workers = workersOf(server.pid());
  for (const pid of workers) process.kill(pid, signal);
  return workers.length;
}

/** Kills the worker that `request` starts, long before it can have read a file. */
export async function losingWorker<T>(
  server: ServerProcess,
  request: () => Promise<T>,
): Promise<T> {
  signalWorkers(server, 'SIGKILL');
  await expect.poll(() => workersOf(server.pid())).toEqual([]);
  const answer = request();
  await expect.poll(() => signalWorkers(server, 'SIGKILL'), { interval: 1 }).toBe(1);
  return answer;
}
