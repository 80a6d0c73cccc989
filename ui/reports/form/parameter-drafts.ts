// Parameters while they are being written.
import type { Parameter } from '../../../contracts/parameters.ts';

/** `min_total` is labelled "Min total" until someone words it better. */
export function newParameter(name: string): Parameter {
  const words = name.replaceAll('_', ' ').trim();
  return { name, label: words.charAt(0).toUpperCase() + words.slice(1), type: 'text' };
}

/** A draft keeps its query while it is of another type, so that trying a type loses nothing. */
export function hasChoicesQuery({ type, from, choicesQuery }: Parameter): boolean {
  return type === 'choice' && from === undefined && choicesQuery !== undefined;
}

function tidyChoices({ choices }: Parameter): Parameter['choices'] {
  return choices
    ?.map((choice) => (typeof choice === 'string' ? choice.trim() : choice))
    .filter((choice) => choice !== '');
}

/** Parameters as they were typed, without blank labels, blank choices and choices that are out of sight. */
export function tidyParameters(drafts: Parameter[]): Parameter[] {
  return drafts.map((draft) => ({
    ...draft,
    label: draft.label.trim() || draft.name,
    choices: hasChoicesQuery(draft) ? undefined : tidyChoices(draft),
    choicesQuery: hasChoicesQuery(draft) ? draft.choicesQuery : undefined,
  }));
}
