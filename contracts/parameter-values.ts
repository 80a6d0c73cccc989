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

/** How a parameter that was left blank reads. */
export const ALL = 'All';

/** As text, so that no digit is lost. */
export const filledValue = z.union([z.string(), z.array(z.string())]);
export type FilledValue = z.infer<typeof filledValue>;

/** `null` if it is optional, and was left blank. */
export const resolvedValue = filledValue.nullable();
export type ResolvedValue = z.infer<typeof resolvedValue>;

export const resolvedParameters = z.array(z.object({ name: z.string(), value: resolvedValue }));
export type ResolvedParameters = z.infer<typeof resolvedParameters>;

/** By parameter: the labels that its query gave to the chosen values, in their order. */
export const parameterLabels = z.record(z.string(), filledValue);
export type ParameterLabels = z.infer<typeof parameterLabels>;

/** A list may be given as its one value, and a value that is in it twice counts once. */
export function resolvedValueOf(declared: Parameter, value: GivenValue): FilledValue {
  return isList(declared) ? [...new Set([value].flat().map(String))] : String(value);
}

/** What a run that does not mention the parameter has for it. */
export function defaultValueOf(declared: Parameter): ResolvedValue {
  return declared.default === undefined ? null : resolvedValueOf(declared, declared.default);
}

type Typed = GivenValue | null | undefined;

/** `null` is blank. An optional parameter takes its default only if the request leaves it out. */
function valueOrDefault(declared: Parameter, typed: Typed): GivenValue | null {
  const preset = declared.default ?? null;
  if (typed === undefined) return preset;
  if (declared.optional) return typed === '' || [typed].flat().length === 0 ? null : typed;
  // Empty text is a value; an empty number, date, choice or list is a field left blank.
  const isBlank = typed === '' && (declared.type !== 'text' || isList(declared));
  return (isBlank ? null : typed) ?? preset;
}

function problemWithGiven(declared: Parameter, typed: Typed): string | null {
  if (declared.from !== undefined)
    return (typed ?? null) === null
      ? null
      : 'is filled from the person who runs the report, and cannot be given a value';
  const value = valueOrDefault(declared, typed);
  if (value === null) return declared.optional ? null : 'is required';
  return problemWith(declared, value);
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
    const problem = problemWithGiven(each, supplied.get(each.name));
    if (problem) errors[`parameters.${each.name}`] = `${each.label} ${problem}`;
  }
  const names = new Set(declared.map(({ name }) => name));
  for (const name of supplied.keys())
    if (!names.has(name)) errors[`parameters.${name}`] = `This report has no parameter ${name}`;
  if (Object.keys(errors).length > 0) throw invalid(errors);

  for (const { name, value } of own()) supplied.set(name, value);
  const resolved = declared.map((each) => {
    const value = valueOrDefault(each, supplied.get(each.name));
    if (value === null && !each.optional)
      throw new Error(`The parameter ${each.name} was not filled`);
    return { name: each.name, value: value === null ? null : resolvedValueOf(each, value) };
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
  if (!Array.isArray(value)) return value ?? ALL;
  const values = value.map(listedValue);
  let text = values[0] ?? '';
  for (let shown = 1; shown < value.length; shown++) {
    const longer = `${text}, ${values[shown]}`;
    if (longer.length > length) return `${text} and ${value.length - shown} more`;
    text = longer;
  }
  return text;
}
