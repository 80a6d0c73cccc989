import type { Choice } from '../../../contracts/choices.ts';

/** What to show for each value. A label that several values share has the value beside it. */
export function distinctLabels(choices: Choice[]): Map<string, string> {
  const labels = new Map(choices.map(({ value, label }) => [value, label]));
  const counts = new Map<string, number>();
  for (const label of labels.values()) counts.set(label, (counts.get(label) ?? 0) + 1);
  for (const [value, label] of labels)
    if (counts.get(label) !== 1) labels.set(value, `${label} (${value})`);
  return labels;
}

/** The choices of these values, and those that share a label with one of them. */
export function withNamesakes(values: string[], choices: Choice[]): Choice[] {
  const wanted = new Set(values);
  const distinct = [...new Map(choices.map((each) => [each.value, each])).values()];
  const labels = new Set(
    distinct.filter(({ value }) => wanted.has(value)).map(({ label }) => label),
  );
  return distinct.filter(({ label }) => labels.has(label));
}
