import { readdirSync, readFileSync } from 'node:fs';

const SAMPLE_MS = 25;
/** Linux reports processor time in hundredths of a second, whatever its own tick. */
const MS_PER_TICK = 10;

/** A process or thread may end between being listed and being read. */
function ifAlive<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

function proc(path: string): string {
  return ifAlive(() => readFileSync(`/proc/${path}`, 'latin1')) ?? '';
}

function withDescendants(pid: number): number[] {
  const threads = ifAlive(() => readdirSync(`/proc/${pid}/task`)) ?? [];
  const children = threads.flatMap((id) => proc(`${pid}/task/${id}/children`).match(/\d+/g) ?? []);
  return [pid, ...children.map(Number).flatMap(withDescendants)];
}

function overFamily(pid: number, measure: (pid: number) => number): number {
  return withDescendants(pid).reduce((sum, each) => sum + measure(each), 0);
}

/** The resident bytes of a process and its descendants. Pages that they share count in each. */
export function memoryOf(pid: number): number {
  return overFamily(pid, (each) => {
    const kilobytes = /^VmRSS:\s*(\d+)/m.exec(proc(`${each}/status`))?.[1] ?? 0;
    return Number(kilobytes) * 1024;
  });
}

/** The processor time that a process and its descendants, ended ones too, have used. */
export function cpuMsOf(pid: number): number {
  return overFamily(pid, (each) => {
    const afterName = proc(`${each}/stat`).replace(/^.*\) /, '');
    const ticks = afterName.split(' ').slice(11, 15);
    return ticks.reduce((sum, count) => sum + Number(count) * MS_PER_TICK, 0);
  });
}

export async function peakMemoryDuring(pid: number, work: () => Promise<unknown>): Promise<number> {
  let peak = memoryOf(pid);
  const sampler = setInterval(() => (peak = Math.max(peak, memoryOf(pid))), SAMPLE_MS);
  await work().finally(() => clearInterval(sampler));
  return peak;
}
