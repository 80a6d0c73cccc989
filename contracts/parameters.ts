// How a report declares its parameters. A run's values are resolved in parameter-values.ts.
import { z } from 'zod';
import { ATTRIBUTE_NAME } from './attributes.ts';
import { isoDate, line } from './fields.ts';
import { MAX_LIST_VALUES } from './limits.ts';
import { shorten } from './shorten.ts';

/** Placeholders that every query has. The last is the day after the end, for timestamp columns. */
export const DATE_PLACEHOLDERS = ['start_date', 'end_date', 'end_date_exclusive'];

/** Of all the lists of one run together, as JSON. An event holds them. */
export const MAX_LIST_BYTES = 200 * 1024;

export const FROM_EMAIL = 'user.email';
export const FROM_USERNAME = 'user.username';
export const FROM_ATTRIBUTE = 'user.attributes.';

export const MAX_VALUE_LENGTH = 1000;

const single = z.union([z.string().max(MAX_VALUE_LENGTH), z.number()]);
const given = z.union([single, z.array(single)]);
export type GivenValue = z.infer<typeof given>;

export const parameter = z.object({
  name: z.string(),
  label: z.string(),
  type: z.enum(['text', 'number', 'date', 'choice']),
  choices: z.array(single).max(500).optional(),
  /** In place of `choices`: a query whose first column is the value, and whose second is its label. */
  choicesQuery: z.string().optional(),
  default: given.optional(),
  /** It may be left blank, and is then NULL. */
  optional: z.boolean().optional(),
  /** The value is a list. */
  multiple: z.boolean().optional(),
  /** The server fills it from the person who runs the report: `user.attributes.region`. */
  from: z.string().optional(),
});
export type Parameter = z.infer<typeof parameter>;

/** The values of one run, by parameter name. */
export const parameterValues = z.record(z.string(), given.nullable());
export type ParameterValues = z.infer<typeof parameterValues>;

/** Whether the server fills any of these from the person who runs the report. */
export function isOwnRows(parameters: Parameter[]): boolean {
  return parameters.some(({ from }) => from !== undefined);
}

export function choicesQueriesOf(parameters: Parameter[]): string[] {
  return parameters.flatMap(({ choicesQuery }) => choicesQuery ?? []);
}

/** The name of the attribute that fills it, if one does. */
export function attributeOf({ from }: Pick<Parameter, 'from'>): string | undefined {
  return from?.startsWith(FROM_ATTRIBUTE) ? from.slice(FROM_ATTRIBUTE.length) : undefined;
}

/** An attribute is always a list. */
export function isList(declared: Pick<Parameter, 'from' | 'multiple'>): boolean {
  return declared.multiple === true || attributeOf(declared) !== undefined;
}

function problemWithText(text: string): string | null {
  return text.includes('\0') ? 'holds a character that is not text' : null;
}

function problemWithOne(declared: Parameter, value: string | number): string | null {
  const text = String(value);
  const takesNumbers = declared.type === 'number' || declared.choicesQuery !== undefined;
  if (takesNumbers && typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER)
    return 'has too many digits for a JSON number; send it as text';
  switch (declared.type) {
    case 'number':
      return /^-?(\d+(\.\d+)?|\.\d+)$/.test(text) ? null : 'must be a number, such as 1250.5';
    case 'date':
      return isoDate.safeParse(text).success ? null : 'must be a date, as YYYY-MM-DD';
    case 'choice':
      // Only the database knows those of a query.
      if (declared.choicesQuery !== undefined) return problemWithText(text);
      return declared.choices?.some((choice) => String(choice) === text)
        ? null
        : `must be one of: ${declared.choices?.join(', ')}`;
    case 'text':
      return problemWithText(text);
  }
}

/** What is wrong with a value, as the words that follow its label. */
export function problemWith(declared: Parameter, value: GivenValue): string | null {
  if (!Array.isArray(value)) return problemWithOne(declared, value);
  if (!isList(declared)) return 'takes one value, not a list';
  if (value.length === 0) return 'needs at least one value';
  if (value.length > MAX_LIST_VALUES)
    return `has ${value.length} values, and the limit is ${MAX_LIST_VALUES}`;
  for (const each of value) {
    const problem = problemWithOne(declared, each);
    if (problem) return `has the value "${shorten(String(each), 100)}", which ${problem}`;
  }
  return null;
}

export function listsProblem(values: (GivenValue | null | undefined)[]): string | null {
  const lists = values.filter((value) => Array.isArray(value));
  return new TextEncoder().encode(JSON.stringify(lists)).length > MAX_LIST_BYTES
    ? `The parameters' lists together are over the limit of ${MAX_LIST_BYTES} bytes`
    : null;
}

function problemWithSource(declared: Parameter): string | null {
  const { from, label, type } = declared;
  if (from === undefined) return null;
  const attribute = attributeOf(declared);
  if (attribute === '') return `${label} needs the name of the attribute that fills it`;
  const isKnown = attribute
    ? ATTRIBUTE_NAME.test(attribute)
    : [FROM_EMAIL, FROM_USERNAME].includes(from);
  if (!isKnown)
    return `${label} cannot be filled from "${from}". Use ${FROM_EMAIL}, ${FROM_USERNAME} or ${FROM_ATTRIBUTE}NAME, where NAME is letters, digits and _`;
  if (from === FROM_EMAIL && (type === 'number' || type === 'date'))
    return `${label} is filled from an email address, so it cannot be a ${type}`;
  if (declared.default !== undefined)
    return `${label} is filled from the person who runs the report, so it cannot have a default`;
  if (declared.optional)
    return `${label} is filled from the person who runs the report, so it cannot be left blank`;
  if (declared.choicesQuery !== undefined)
    return `${label} is filled from the person who runs the report, so it has no choices from a query`;
  return null;
}

/** A blank default is none, and a list's single default is a list of one. */
function defaultOf(
  preset: GivenValue | null | undefined,
  multiple: boolean,
): Pick<Parameter, 'default'> {
  if (preset === null || preset === undefined || preset === '') return {};
  if (Array.isArray(preset)) return preset.length > 0 ? { default: preset } : {};
  return { default: multiple ? [preset] : preset };
}

/** A query takes the place of a list of choices. */
function choicesOf(
  choices: Parameter['choices'] | null,
  query: string | null | undefined,
): Pick<Parameter, 'choices' | 'choicesQuery'> {
  return query?.trim() ? { choicesQuery: query } : { choices: choices ?? [] };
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
    choicesQuery: z.string().nullish(),
    default: given.nullish(),
    optional: z.boolean().nullish(),
    multiple: z.boolean().nullish(),
    from: z.string().max(100).nullish(),
  })
  .superRefine(({ name, label = name, type, choicesQuery }, context) => {
    if (type !== 'choice' && choicesQuery?.trim())
      context.addIssue(`${label} has a choicesQuery, so its type must be choice`);
  })
  .transform(({ name, label, type, optional, multiple, from, ...rest }): Parameter => ({
    name,
    label: label ?? name,
    type,
    ...(type === 'choice' && choicesOf(rest.choices, rest.choicesQuery)),
    ...defaultOf(rest.default, multiple ?? false),
    ...(optional && { optional }),
    ...(multiple && { multiple }),
    ...(typeof from === 'string' && { from }),
  }))
  .superRefine((declared, context) => {
    const sourceProblem = problemWithSource(declared);
    if (sourceProblem) context.addIssue(sourceProblem);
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
  )
  .superRefine((list, context) => {
    const problem = listsProblem(list.map((each) => each.default));
    if (problem) context.addIssue(problem);
  });
