// The values that a run has for its report's parameters.
import { z } from 'zod';
import { invalid } from './errors.ts';
import {
  type GivenValue,
  isList,
  listsProblem,
  type Parameter,
  type ParameterValues,
  problemWith,
} from './parameters.ts';

/** As text, so that no digit is lost. */
export const resolvedValue = z.union([z.string(), z.array(z.string())]);
export type ResolvedValue = z.infer<typeof resolvedValue>;

export const resolvedParameters = z.array(z.object({ name: z.string(), value: resolvedValue }));
export type ResolvedParameters = z.infer<typeof resolvedParameters>;

/** A list may be given as its one value, and a value that is in it twice counts once. */
export function resolvedValueOf(declared: Parameter, value: GivenValue): ResolvedValue {
  return isList(declared) ? [...new Set([value].flat().map(String))] : String(value);
}

function valueOrDefault(declared: Parameter, typed: GivenValue | null): GivenValue | undefined {
  // Empty text is a value; an empty number, date, choice or list is a field left blank.
  const isBlank = typed === '' && (declared.type !== 'text' || isList(declared));
  return (isBlank ? null : typed) ?? declared.default;
}

function problemWithGiven(declared: Parameter, typed: GivenValue | null): string | null {
  if (declared.from !== undefined)
    return typed === null
      ? null
      : 'is filled from the person who runs the report, and cannot be given a value';
  const value = valueOrDefault(declared, typed);
  return value === undefined ? 'is required' : problemWith(declared, value);
}

/**
 * Checks a run's values, fills in the defaults, and gives them in the declared order. `own` has
 * those of the parameters with `from`. It is asked only once the request is known to be sound.
 */
export function resolveParameters(
  declared: Parameter[],
  values: ParameterValues,
  own: () => ResolvedParameters = () => [],
): ResolvedParameters {
  const supplied = new Map(Object.entries(values));
  const errors: Record<string, string> = {};
  for (const each of declared) {
    const problem = problemWithGiven(each, supplied.get(each.name) ?? null);
    if (problem) errors[`parameters.${each.name}`] = `${each.label} ${problem}`;
  }
  const names = new Set(declared.map(({ name }) => name));
  for (const name of supplied.keys())
    if (!names.has(name)) errors[`parameters.${name}`] = `This report has no parameter ${name}`;
  if (Object.keys(errors).length > 0) throw invalid(errors);

  for (const { name, value } of own()) supplied.set(name, value);
  const resolved = declared.map((each) => {
    const value = valueOrDefault(each, supplied.get(each.name) ?? null);
    if (value === undefined) throw new Error(`The parameter ${each.name} was not filled`);
    return { name: each.name, value: resolvedValueOf(each, value) };
  });
  const problem = listsProblem(resolved.map(({ value }) => value));
  if (problem) throw invalid({ parameters: problem });
  return resolved;
}

export function valuesByName(resolved: ResolvedParameters): Record<string, ResolvedValue> {
  return Object.fromEntries(resolved.map(({ name, value }) => [name, value]));
}

/** One value of a list. Quotes tell the one value "East, West" from two, and are doubled as in CSV. */
export function listedValue(value: string): string {
  return /[,"]/.test(value) ? `"${value.replaceAll('"', '""')}"` : value;
}

/** For a reader. A list that runs past `length` ends in "and 40 more". */
export function valueText(value: ResolvedValue, length = 1000): string {
  if (!Array.isArray(value)) return value;
  const values = value.map(listedValue);
  let text = values[0] ?? '';
  for (let shown = 1; shown < value.length; shown++) {
    const longer = `${text}, ${values[shown]}`;
    if (longer.length > length) return `${text} and ${value.length - shown} more`;
    text = longer;
  }
  return text;
}
