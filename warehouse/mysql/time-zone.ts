import { DateTime, FixedOffsetZone } from 'luxon';
import mysql from 'mysql2';
import { wallTimeShifter } from '../wall-time.ts';
import { isRefusal, run, type Connection } from './connection.ts';

/** Moves TIMESTAMP values between the session's clock and the one that was asked for. */
export interface Clock {
  fromSession(text: string): string;
  toSession(text: string): string;
}

const UNKNOWN_TIME_ZONE = 1298;
const SAME: Clock = { fromSession: (text) => text, toSession: (text) => text };
/** The furthest offsets, in minutes, that every server takes. */
const [MIN_OFFSET, MAX_OFFSET] = [-12 * 60, 13 * 60];

/** A server knows zones by name only if its zone tables are loaded. Others get today's offset. */
export async function useTimeZone(connection: Connection, timeZone: string): Promise<Clock> {
  const set = (zone: string): Promise<unknown> =>
    run(connection, `SET time_zone = ${mysql.escape(zone)}`);
  try {
    await set(timeZone === 'UTC' ? '+00:00' : timeZone);
    return SAME;
  } catch (error) {
    const now = DateTime.now().setZone(timeZone);
    if (!isRefusal(error) || error.errno !== UNKNOWN_TIME_ZONE || !now.isValid) throw error;
    const fixed = FixedOffsetZone.instance(Math.min(Math.max(now.offset, MIN_OFFSET), MAX_OFFSET));
    await set(fixed.formatOffset(0, 'short'));
    return {
      fromSession: wallTimeShifter(fixed.name, timeZone),
      toSession: wallTimeShifter(timeZone, fixed.name),
    };
  }
}
