import type { Parameter } from '../../../contracts/parameters.ts';

/** `min_total` is labelled "Min total" until someone words it better. */
export function newParameter(name: string): Parameter {
  const words = name.replaceAll('_', ' ').trim();
  return { name, label: words.charAt(0).toUpperCase() + words.slice(1), type: 'text' };
}

/** Parameters as they were typed, without blank labels and blank lines among the choices. */
export function tidyParameters(drafts: Parameter[]): Parameter[] {
  return drafts.map((draft) => ({
    ...draft,
    label: draft.label.trim() || draft.name,
    choices: draft.choices
      ?.map((choice) => (typeof choice === 'string' ? choice.trim() : choice))
      .filter((choice) => choice !== ''),
  }));
}
