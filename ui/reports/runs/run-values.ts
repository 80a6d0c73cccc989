import {
  type ParameterLabels,
  type ResolvedValue,
  valueText,
} from '../../../contracts/parameter-values.ts';
import type { Parameter } from '../../../contracts/parameters.ts';
import { formatPeriod, type RunDates } from '../../components/format.ts';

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

function inWords(name: string): string {
  const words = name.replaceAll('_', ' ').trim();
  return words.charAt(0).toUpperCase() + words.slice(1);
}

/** A run's values by label. Its report may have lost a parameter since, or have been deleted. */
export function labelledValues(
  run: RunValues,
  declared: Parameter[] = [],
  length?: number,
): [label: string, text: string][] {
  return valueTexts(run, length).map(([name, text]) => [
    declared.find((each) => each.name === name)?.label ?? inWords(name),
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
