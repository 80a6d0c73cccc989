import { DateTime, IANAZone } from 'luxon';
import { z } from 'zod';

/** Names of three letters that mean one clock, summer time included, to every database. */
const SHORT_NAMES = ['UTC', 'UCT', 'GMT', 'WET', 'CET', 'MET', 'EET', 'PRC', 'ROC', 'ROK'];

/** What people mean by the common abbreviations. */
const MEANINGS: Record<string, string> = {
  AET: 'Australia/Sydney',
  ART: 'America/Argentina/Buenos_Aires',
  AST: 'America/Halifax or Asia/Riyadh',
  BST: 'Europe/London or Asia/Dhaka',
  CAT: 'Africa/Maputo',
  CST: 'America/Chicago or Asia/Shanghai',
  EAT: 'Africa/Nairobi',
  ECT: 'America/Guayaquil or Europe/Paris',
  EST: 'America/New_York or America/Panama',
  HST: 'Pacific/Honolulu',
  IST: 'Asia/Kolkata, Europe/Dublin or Asia/Jerusalem',
  JST: 'Asia/Tokyo',
  MST: 'America/Denver or America/Phoenix',
  NST: 'America/St_Johns or Pacific/Auckland',
  PST: 'America/Los_Angeles or Asia/Manila',
  SST: 'Asia/Singapore or Pacific/Pago_Pago',
};

/**
 * JavaScript may take these, but the tz database has none of them. PostgreSQL reads an offset
 * such as +05:00 with the opposite sign.
 */
const NOT_A_NAME = /^[^a-z]|^SystemV\/|^US\/Pacific-New$|^Canada\/East-Saskatchewan$/i;

const NOT_A_ZONE = 'is not a time zone. Use a name such as Europe/Berlin';

/** Why a zone cannot be used, worded to follow the name of its field. */
export function zoneProblem(name: string): string | undefined {
  if (!IANAZone.isValidZone(name) || NOT_A_NAME.test(name)) return NOT_A_ZONE;
  const letters = name.toUpperCase();
  if (!/^[A-Z]{3}$/.test(letters) || SHORT_NAMES.includes(letters)) return undefined;
  const advice = MEANINGS[letters] ?? 'Europe/Berlin';
  return `is ${letters}, an ambiguous abbreviation. Use a name such as ${advice}`;
}

/** A zone that is being set or changed. */
export const timeZone = z.string().superRefine((name, context) => {
  const cause = zoneProblem(name);
  if (cause) context.addIssue({ code: 'custom', params: { cause } });
});

/** A zone that may have been set before abbreviations were refused. */
export const storedTimeZone = z
  .string()
  .refine((name) => IANAZone.isValidZone(name), { params: { cause: NOT_A_ZONE } });

/** These are refused as ambiguous, but the tz database has them, without summer time. */
const FIXED_NAMES = ['EST', 'MST', 'HST'];

/** Why a database that goes by the tz database's names cannot run a report in its stored zone. */
export function unnamedZoneMessage(name: string): string | undefined {
  const problem = FIXED_NAMES.includes(name.toUpperCase()) ? undefined : zoneProblem(name);
  return problem && `The report's time zone ${problem}.`;
}

/** What to say of a stored zone that could not be set today. Schedules go on reading it as before. */
export function storedZoneWarning(subject: string, name: string): string | undefined {
  const problem = zoneProblem(name);
  if (!problem || !IANAZone.isValidZone(name)) return undefined;
  const { timeZone: readAs } = new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions();
  const offset = DateTime.now().setZone(readAs).toFormat('ZZ');
  return `${subject} ${problem}. Until then it is read as ${readAs} (UTC${offset}).`;
}

/** An edit leaves out a zone that it does not change, so that only a new one is checked. */
export function changedZone<Zone>(zone: Zone, stored: string | undefined): Zone | undefined {
  return zone === stored ? undefined : zone;
}
