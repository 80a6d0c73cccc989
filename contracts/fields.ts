import { z } from 'zod';

export const instant = z.iso.datetime();

/** An instant as people and programs write it, with any offset, turned into UTC. */
export const instantInput = z.iso
  .datetime({ offset: true })
  .transform((text) => new Date(text).toISOString())
  .pipe(instant);

export const isoDate = z.iso.date();

/** A record's edit count. A stale one is refused, and leaving it out skips the check. */
export const version = z.number().int().nonnegative();

/** Why a change was made, for the audit trail. */
export const reason = z.string().trim().max(1000);

/** Required text of any number of lines. `missing` is the message for none. */
export function text(missing: string, maxLength: number): z.ZodString {
  return z
    .string({
      error: (issue) => (issue.input === undefined || issue.input === null ? missing : undefined),
    })
    .max(maxLength)
    .refine((value) => value.trim() !== '', { error: missing, abort: true })
    .refine((value) => !/[\0\p{Surrogate}]/u.test(value), {
      params: { cause: 'holds a character that is not text' },
    });
}

/** Required text that may end up in a mail header, a file name or a log line. */
export function line(missing: string, maxLength = 200): z.ZodString {
  return text(missing, maxLength)
    .trim()
    .refine((value) => !/\p{Control}/u.test(value), { params: { cause: 'must be a single line' } });
}

/** A name by which people tell who gets access. An invisible character would let one pass for another. */
export function visibleLine(missing: string, maxLength: number): z.ZodString {
  return line(missing, maxLength).refine((name) => !/\p{Format}/u.test(name), {
    params: { cause: 'holds an invisible character' },
  });
}

/** The values that an edit replaced, and those it put in their place. */
export function changeOf<Shape extends z.ZodRawShape>(
  fields: z.ZodObject<Shape>,
): Record<
  'before' | 'after',
  z.ZodObject<{ -readonly [K in keyof Shape]: z.ZodOptional<Shape[K]> }>
> {
  return { before: fields.partial(), after: fields.partial() };
}

/** What a list answers. */
export function listOf<Item extends z.ZodType>(name: string, item: Item): z.ZodObject {
  return z.object({ [name]: z.array(item), total: z.number().int() });
}

/** Text from a request goes into a stream's name only if it could be an id of ours. */
export function isId(text: string): boolean {
  return /^[\w-]{1,100}$/.test(text);
}
