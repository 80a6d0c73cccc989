import { systemClock } from '../../core/clock/clock.ts';

export type TestClock = ReturnType<typeof testClock>;

/** A clock that starts at the real time, or at `start`, and runs on from wherever it is moved. */
export function testClock(start?: string) {
  let passedMs = 0;
  let wrongByMs = start ? Date.parse(start) - systemClock.now() : 0;
  const now = () => systemClock.now() + passedMs + wrongByMs;
  const advance = (ms: number) => void (passedMs += Math.max(0, ms));
  const shift = (ms: number) => void (wrongByMs += ms);

  return {
    now,
    uptime: () => systemClock.uptime() + passedMs,
    /** The instant that is `ms` from now. */
    in: (ms: number) => new Date(now() + ms).toISOString(),
    /** Lets time pass. The uptime moves too, so a server sees no jump. */
    advance,
    /** Does nothing if that instant has passed. */
    advanceTo: (instant: string) => advance(Date.parse(instant) - now()),
    /** Sets the clock, as an operator might. A server sees that as a jump. */
    shift,
    set: (instant: string) => shift(Date.parse(instant) - now()),
  };
}
