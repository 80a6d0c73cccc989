import {
  type ParameterLabels,
  type ResolvedValue,
  valueText,
} from '../../../contracts/parameter-values.ts';
import type { Parameter } from '../../../contracts/parameters.ts';
import { formatPeriod, type RunDates } from '../../components/format.ts';
import { newParameter } from '../form/parameter-drafts.ts';

export interface RunValues {
  parameters: Record<string, ResolvedValue>;
  parameterLabels?: ParameterLabels;
}

/** A run's values by name, each as its label if it has one. */
export function valueTexts(run: RunValues, length?: number): [name: string, text: string][] {
  const labels = new Map(Object.entries(run.parameterLabels ?? {}));
  return Object.entries(run.parameters).map(([name, value]) => [
    name,
    valueText(labels.get(name) ?? value, length) || '(empty)',
  ]);
}

/** A run's values by label. Its report may have lost a parameter since, or have been deleted. */
export function labelledValues(
  run: RunValues,
  declared: Parameter[] = [],
  length?: number,
): [label: string, text: string][] {
  return valueTexts(run, length).map(([name, text]) => [
    (declared.find((each) => each.name === name) ?? newParameter(name)).label,
    text,
  ]);
}

/** "Region: West · Customers: All". */
export function describeValues(run: RunValues, declared?: Parameter[], length?: number): string {
  const values = labelledValues(run, declared, length);
  return values.map(([label, text]) => `${label}: ${text}`).join(' · ');
}

/** The same after the period, if the run has one. */
export function describeRun(
  run: RunValues & RunDates,
  declared?: Parameter[],
  length?: number,
): string {
  return [formatPeriod(run), describeValues(run, declared, length)].filter(Boolean).join(' · ');
}
