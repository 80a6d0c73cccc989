import { DateTime } from 'luxon';
import { z } from 'zod';
import { auditMessages } from '../../contracts/audit.ts';
import { invalid } from '../../contracts/errors.ts';
import { instant, instantInput, isoDate } from '../../contracts/fields.ts';

/** An instant with its offset, or a date. A time without an offset would have to be guessed at. */
export function momentInput(field: string): z.ZodType<string> {
  const moment = z.union([isoDate, instantInput]);
  const error = auditMessages.badMoment(field);
  return z
    .string(error)
    .refine((text) => moment.safeParse(text).success, error)
    .pipe(moment);
}

export const periodInput = { from: momentInput('from'), to: momentInput('to') };

function resolve(moment: string, edge: 'startOf' | 'endOf', zone: string): string {
  if (!isoDate.safeParse(moment).success) return moment;
  const at = DateTime.fromISO(moment, { zone })[edge]('day').toJSDate().toISOString();
  // Instants compare as text, which a year of five digits would upset.
  return instant.safeParse(at).success
    ? at
    : `${moment}T${edge === 'endOf' ? '23:59:59.999' : '00:00:00.000'}Z`;
}

/** A date stands for its last millisecond in the server's time zone. */
export function instantOf(moment: string, zone: string): string {
  return resolve(moment, 'endOf', zone);
}

/** Both ends count, and dates count whole. */
export function periodOf(
  given: { from?: string; to?: string },
  zone: string,
): { from?: string; to?: string } {
  const from = given.from && resolve(given.from, 'startOf', zone);
  const to = given.to && resolve(given.to, 'endOf', zone);
  if (from && to && from > to) throw invalid({ from: auditMessages.backwards });
  return { from, to };
}
