import { systemClock } from '../../core/clock/clock.ts';

export type TestClock = ReturnType<typeof testClock>;

/**
 * A clock that starts at the real time and runs on, and that a test can move forward. Its uptime
 * moves too, so a server sees that time has passed, and not that someone has set the clock.
 */
export function testClock() {
  let offsetMs = 0;
  const now = () => systemClock.now() + offsetMs;

  function advance(ms: number): void {
    offsetMs += Math.max(0, ms);
  }

  return {
    now,
    uptime: () => systemClock.uptime() + offsetMs,
    advance,
    /** Does nothing if that instant has passed. */
    advanceTo: (instant: string) => advance(Date.parse(instant) - now()),
  };
}
