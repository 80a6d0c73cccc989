import { z } from 'zod';
import { invalid } from './errors.ts';
import { isoDate, line } from './fields.ts';

/** Placeholders that every query has. The last is the day after the end, for timestamp columns. */
export const DATE_PLACEHOLDERS = ['start_date', 'end_date', 'end_date_exclusive'];

const given = z.union([z.string().max(1000), z.number()]);

export const parameter = z.object({
  name: z.string(),
  label: z.string(),
  type: z.enum(['text', 'number', 'date', 'choice']),
  choices: z.array(given).max(500).optional(),
  default: given.optional(),
  from: z.string().optional(),
});
export type Parameter = z.infer<typeof parameter>;

/** Whether the server fills any of these from the person who runs the report. */
export function isOwnRows(parameters: Parameter[]): boolean {
  return parameters.some(({ from }) => from !== undefined);
}

/** The values of one run, by parameter name. */
export const parameterValues = z.record(z.string(), given.nullable());
export type ParameterValues = z.infer<typeof parameterValues>;

function problemWith(declared: Parameter, value: string | number): string | null {
  const text = String(value);
  switch (declared.type) {
    case 'number':
      if (typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER) {
        return 'has too many digits for a JSON number; send it as text';
      }
      return /^-?(\d+(\.\d+)?|\.\d+)$/.test(text) ? null : 'must be a number, such as 1250.5';
    case 'date':
      return isoDate.safeParse(text).success ? null : 'must be a date, as YYYY-MM-DD';
    case 'choice':
      return declared.choices?.map(String).includes(text)
        ? null
        : `must be one of: ${declared.choices?.join(', ')}`;
    case 'text':
      return text.includes('\0') ? 'holds a character that is not text' : null;
  }
}

const parameterInput = parameter
  .extend({
    name: z
      .string()
      .regex(
        /^[A-Za-z_]\w{0,62}$/,
        'A parameter name is letters, digits and _, and starts with a letter',
      )
      .refine((name) => !DATE_PLACEHOLDERS.includes(name) && name !== '__proto__', {
        params: { cause: 'is built in. Choose another name' },
      }),
    label: line('A parameter needs a label').optional(),
    choices: parameter.shape.choices.nullable(),
    default: given.nullish(),
  })
  .transform(({ name, label, type, choices, default: preset }): Parameter => ({
    name,
    label: label ?? name,
    type,
    ...(type === 'choice' && { choices: choices ?? [] }),
    ...(preset !== null && preset !== undefined && preset !== '' && { default: preset }),
  }))
  .superRefine((declared, context) => {
    if (declared.choices?.length === 0)
      context.addIssue(`${declared.label} needs at least one choice`);
    const problem = declared.default === undefined ? null : problemWith(declared, declared.default);
    if (problem) context.addIssue(`The default of ${declared.label} ${problem}`);
  });

export const parametersInput = z
  .array(parameterInput)
  .max(50)
  .refine(
    (list) => new Set(list.map(({ name }) => name)).size === list.length,
    'Two parameters have the same name',
  );

/** Checks a run's values, fills in the defaults, and gives each as text, in the declared order. */
export function resolveParameters(
  declared: Parameter[],
  values: ParameterValues,
): { name: string; value: string }[] {
  const supplied = new Map(Object.entries(values));
  const errors: Record<string, string> = {};
  const resolved = declared.map((each) => {
    const typed = supplied.get(each.name);
    supplied.delete(each.name);
    // Empty text is a value; an empty number, date or choice is a field left blank.
    const value = (typed === '' && each.type !== 'text' ? null : typed) ?? each.default;
    const problem = value === undefined ? 'is required' : problemWith(each, value);
    if (problem) errors[`parameters.${each.name}`] = `${each.label} ${problem}`;
    return { name: each.name, value: String(value) };
  });
  for (const name of supplied.keys())
    errors[`parameters.${name}`] = `This report has no parameter ${name}`;
  if (Object.keys(errors).length > 0) throw invalid(errors);
  return resolved;
}

export function valuesByName(resolved: { name: string; value: string }[]): Record<string, string> {
  return Object.fromEntries(resolved.map(({ name, value }) => [name, value]));
}
