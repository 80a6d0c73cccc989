import type { ClockEvent } from '../../contracts/clock.ts';
import { CLOCK } from '../../contracts/limits.ts';
import { type Clock, isoNow } from './clock.ts';

/** The clock was seen to run evenly from `since` to `at`. */
export interface SteadyRun {
  since: string;
  at: string;
}

export interface JumpDetector {
  /** The jump that the clock has made since the last call, if any. */
  look(): ClockEvent['data'] | null;
  run(): SteadyRun;
}

/** Compares the clock with the machine's uptime, which nobody sets and which counts a suspension. */
export function detectJumps(clock: Clock): JumpDetector {
  const start = isoNow(clock);
  let run: SteadyRun = { since: start, at: start };
  let lastUptime = clock.uptime();
  return {
    run: () => run,
    look() {
      const [at, uptime, { since }] = [isoNow(clock), clock.uptime(), run];
      const expected = Date.parse(run.at) + uptime - lastUptime;
      const jumped = Math.abs(Date.parse(at) - expected) > CLOCK.toleranceMs;
      run = { since: jumped ? at : since, at };
      lastUptime = uptime;
      return jumped ? { from: new Date(expected).toISOString(), to: at, steadySince: since } : null;
    },
  };
}
