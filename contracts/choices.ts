// The values that a parameter of the type `choice` offers.
import { z } from 'zod';
import { rangeFields } from './date-range.ts';
import { asUserIdInput } from './own-rows.ts';
import { hasDatePlaceholder, placeholderNames } from './parameter-uses.ts';
import { choicesQueriesOf, type Parameter, parameterValues } from './parameters.ts';

/** The value is text, as in a result's rows, so that no digit is lost. */
export const choice = z.object({ value: z.string(), label: z.string() });
export type Choice = z.infer<typeof choice>;

export const choicesRequest = z.object({
  /** Each of its words must be in the label or the value. */
  q: z.string().max(300).default(''),
  /** Those that the choices depend on. With the parameter's own value, the answer has its label. */
  parameters: parameterValues.default({}),
  ...rangeFields,
  asUserId: asUserIdInput,
});
export type ChoicesRequest = z.infer<typeof choicesRequest>;

export const choiceList = z.object({
  /** The first of those that match. */
  choices: z.array(choice),
  total: z.number().int(),
  /** Those of the parameter's given values that are among its choices, whatever the search. */
  chosen: z.array(choice),
});
export type ChoiceList = z.infer<typeof choiceList>;

/** The parameters that a query of choices may use: the earlier ones, and those of own rows. */
export function usableBy({ name }: Parameter, all: Parameter[]): Parameter[] {
  const place = all.findIndex((each) => each.name === name);
  return all.filter(({ from }, at) => at < place || from !== undefined);
}

export interface Needs {
  /** In the declared order. */
  parameters: Parameter[];
  needsDates: boolean;
}

/** What must be known before a parameter's choices are, directly or through other choices. */
export function needsOf(declared: Parameter, all: Parameter[]): Needs {
  const needed = new Set([declared]);
  // The loop also visits what it adds.
  for (const each of needed) {
    const names = placeholderNames(each.choicesQuery ?? '');
    for (const other of usableBy(each, all)) if (names.has(other.name)) needed.add(other);
  }
  return {
    parameters: all.filter((each) => needed.has(each) && each.name !== declared.name),
    needsDates: choicesQueriesOf([...needed]).some(hasDatePlaceholder),
  };
}
