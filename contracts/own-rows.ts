// A report with a parameter that the server fills from the person who runs it.
import { z } from 'zod';
import { filledValue } from './parameter-values.ts';
import { attributeOf, FROM_EMAIL, type Parameter } from './parameters.ts';

export const ownRowsMessages = {
  adminsOnly: 'Only an administrator can see a report as another person.',
  unknownUser: 'There is no such user',
  notScheduled: (label: string): string =>
    `${label} is filled from the person who runs the report, so the report cannot be scheduled. To mail each person their own rows, split it by recipient`,
  unused: ({ name, label }: Parameter): string =>
    `No query is limited by ${label}, so everyone would see all rows. Add a condition such as ${name} IN (:${name})`,
};

/** What fills a parameter, as in "your region" or "bob's email address". */
export function sourceName(declared: Pick<Parameter, 'from'>): string {
  return attributeOf(declared) ?? (declared.from === FROM_EMAIL ? 'email address' : 'username');
}

/** Admins only: the person whose rows are wanted. */
export const asUserIdInput = z
  .string()
  .min(1)
  .max(100)
  .nullish()
  .transform((id) => id ?? undefined);

/** In an event, when an admin saw a report as this person would. */
export const seenAs = { asUserId: z.string().optional(), asUsername: z.string().optional() };

/** What a run would be limited to now. With a `problem` it would be refused, and there are no limits. */
export const ownValues = z.object({
  limits: z.array(z.object({ name: z.string(), from: z.string(), value: filledValue })),
  problem: z.string().nullable(),
});
export type OwnValues = z.infer<typeof ownValues>;

/** Someone who is no admin and can run SQL of their own on a data source. */
export const sqlWriter = z.object({
  id: z.string(),
  username: z.string(),
  userName: z.string(),
  /** A report there that they may edit. `null` for an author, who needs none. */
  reportName: z.string().nullable(),
});
export type SqlWriter = z.infer<typeof sqlWriter>;
