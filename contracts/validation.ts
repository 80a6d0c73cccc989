import { z } from 'zod';
import { invalid } from './errors.ts';

/** Words a problem for which its schema has no message, so that it still names field and cause. */
function describe(issue: z.core.$ZodRawIssue): string {
  const field = issue.path?.length ? issue.path.join('.') : 'The request';
  if (issue.code === 'invalid_type' && issue.input === undefined) return `${field} is required`;
  if (issue.code === 'custom' && issue.params?.cause) return `${field} ${issue.params.cause}`;
  const standard = z.config().localeError?.(issue);
  return `${field}: ${typeof standard === 'string' ? standard : (standard?.message ?? 'Invalid')}`;
}

type Checked<T> = { value: T; errors?: undefined } | { errors: Record<string, string> };

/** Checks an input, and gives the first problem of every field. Forms and the server both use it. */
export function check<T>(schema: z.ZodType<T>, input: unknown): Checked<T> {
  const result = schema.safeParse(input, { error: describe });
  if (result.success) return { value: result.data };
  const errors = new Map<string, string>();
  for (const issue of result.error.issues) {
    const field = String(issue.path[0] ?? 'body');
    if (!errors.has(field)) errors.set(field, issue.message);
  }
  return { errors: Object.fromEntries(errors) };
}

/** Like `check`, but throws a 400 that names the fields. */
export function parse<T>(schema: z.ZodType<T>, input: unknown): T {
  const checked = check(schema, input);
  if (checked.errors) throw invalid(checked.errors);
  return checked.value;
}

/** What a JSON text holds, or nothing if it is not JSON or does not fit the schema. */
export function parsed<T>(schema: z.ZodType<T>, json: string): T | undefined {
  try {
    return schema.parse(JSON.parse(json));
  } catch {
    return undefined;
  }
}
