// What an admin says of a user or a group, such as their region. Own-rows parameters are filled from it.
import { z } from 'zod';
import { line } from './fields.ts';
import { MAX_ATTRIBUTE_BYTES, MAX_ATTRIBUTES, MAX_LIST_VALUES } from './limits.ts';

export const attributeMessages = {
  badName: 'An attribute name is letters, digits and _, and starts with a letter',
  blankValue: 'An attribute value cannot be blank',
  tooMany: `There can be at most ${MAX_ATTRIBUTES} attributes`,
  tooLarge: `The attributes together are over the limit of ${MAX_ATTRIBUTE_BYTES} bytes`,
  alike: (name: string, other: string): string =>
    `The attributes ${name} and ${other} differ only in letter case`,
};

export const ATTRIBUTE_NAME = /^[A-Za-z]\w{0,62}$/;

export const attributes = z.record(z.string(), z.array(z.string()));
export type Attributes = z.infer<typeof attributes>;

/** A larger number has lost digits by the time that JSON is parsed, so it must be sent as text. */
const value = z.preprocess(
  (given) => (Number.isSafeInteger(given) ? String(given) : given),
  line(attributeMessages.blankValue),
);

function problemWith(given: Attributes): string | undefined {
  const names = Object.keys(given);
  if (names.length > MAX_ATTRIBUTES) return attributeMessages.tooMany;
  for (const name of names) {
    if (!ATTRIBUTE_NAME.test(name)) return `${attributeMessages.badName}: ${name.slice(0, 70)}`;
    const first = names.find((other) => other.toLowerCase() === name.toLowerCase()) ?? name;
    if (first !== name) return attributeMessages.alike(first, name);
  }
  const bytes = new TextEncoder().encode(JSON.stringify(given)).length;
  return bytes > MAX_ATTRIBUTE_BYTES ? attributeMessages.tooLarge : undefined;
}

/** A value that is given twice counts once, and an attribute without values is left out. */
export const attributesInput = z
  .record(z.string(), z.array(value).max(MAX_LIST_VALUES))
  .transform((given, context): Attributes => {
    const problem = problemWith(given);
    if (problem) context.addIssue(problem);
    const filled = Object.entries(given).filter(([, values]) => values.length > 0);
    return Object.fromEntries(filled.map(([name, values]) => [name, [...new Set(values)]]));
  });

/** The values of several holders together, such as a person's own and their groups'. */
export function mergedAttributes(all: Attributes[]): Attributes {
  const merged = new Map<string, Set<string>>();
  for (const [name, values] of all.flatMap((each) => Object.entries(each))) {
    merged.set(name, new Set([...(merged.get(name) ?? []), ...values]));
  }
  return Object.fromEntries(
    [...merged].map(([name, values]) => [name, [...values].sort()] as const).sort(),
  );
}

/** An attribute may be called `constructor`, which every object seems to have. */
export function attributeValues(held: Attributes, name: string): string[] {
  return Object.hasOwn(held, name) ? (held[name] ?? []) : [];
}
