import { DateTime, FixedOffsetZone } from 'luxon';
import mysql from 'mysql2';
import { LoadError } from '../errors.ts';
import { wallTimeShifter } from '../wall-time.ts';
import { isRefusal, run, type Connection } from './connection.ts';

/** Moves TIMESTAMP values between the session's clock and the one that was asked for. */
export interface Clock {
  fromSession(text: string): string;
  toSession(text: string): string;
}

const UNKNOWN_TIME_ZONE = 1298;
/** The furthest offsets, in minutes, that every server takes. */
const [MIN_OFFSET, MAX_OFFSET] = [-12 * 60, 13 * 60];

/** A server knows zones by name only if its zone tables are loaded. Others get today's offset. */
export async function useTimeZone(
  connection: Connection,
  timeZone: string,
): Promise<Clock['fromSession']> {
  try {
    await setZone(connection, timeZone === 'UTC' ? '+00:00' : timeZone);
    return (text) => text;
  } catch (error) {
    const isUnknown = isRefusal(error) && error.errno === UNKNOWN_TIME_ZONE;
    if (!isUnknown || !DateTime.now().setZone(timeZone).isValid) throw error;
    return (await useOffset(connection, timeZone)).fromSession;
  }
}

/** Puts the session on the zone's offset of today. On such a clock no hour comes twice. */
export async function useOffset(connection: Connection, timeZone: string): Promise<Clock> {
  const now = DateTime.now().setZone(timeZone);
  if (!now.isValid) throw new LoadError(`Unknown time zone ${timeZone}`);
  const fixed = FixedOffsetZone.instance(Math.min(Math.max(now.offset, MIN_OFFSET), MAX_OFFSET));
  await setZone(connection, fixed.formatOffset(0, 'short'));
  return {
    fromSession: wallTimeShifter(fixed.name, timeZone),
    toSession: wallTimeShifter(timeZone, fixed.name),
  };
}

function setZone(connection: Connection, zone: string): Promise<unknown> {
  return run(connection, `SET time_zone = ${mysql.escape(zone)}`);
}
