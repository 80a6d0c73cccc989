import { uptime } from 'node:os';

/** Where all time comes from. Tests give `Core` a clock that they can move. */
export interface Clock {
  /** Milliseconds since 1970. An operator or a time server can set it, also wrongly. */
  now: () => number;
  /** Milliseconds that nobody can set, and that go on while the machine sleeps. */
  uptime: () => number;
}

export const systemClock: Clock = { now: () => Date.now(), uptime: () => uptime() * 1000 };

/** The present in the form in which instants are stored and compared. */
export function isoNow(clock: Clock): string {
  return new Date(clock.now()).toISOString();
}
