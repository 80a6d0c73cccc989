import { type ResolvedValue, valueText } from '../../../contracts/parameter-values.ts';
import type { Parameter } from '../../../contracts/parameters.ts';
import { newParameter } from '../form/ParametersInput.tsx';

/** A run's values by label. Its report may have lost a parameter since, or have been deleted. */
export function labelledValues(
  { parameters }: { parameters: Record<string, ResolvedValue> },
  declared: Parameter[] = [],
  length?: number,
): [label: string, text: string][] {
  return Object.entries(parameters).map(([name, value]) => [
    (declared.find((each) => each.name === name) ?? newParameter(name)).label,
    valueText(value, length) || '(empty)',
  ]);
}
