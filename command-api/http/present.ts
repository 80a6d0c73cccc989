import type { z } from 'zod';

/** Copies the fields that an answer's contract lists, so that no other field of a record gets out. */
export function exposed<Contract extends z.ZodObject>(
  contract: Contract,
  record: z.infer<Contract>,
): z.infer<Contract> {
  const fields = Object.keys(contract.shape).map((name) => [name, record[name]]);
  return Object.fromEntries(fields) as z.infer<Contract>;
}
