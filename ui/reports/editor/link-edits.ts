// What a column's link can pass to the report that it leads to.
import type { ColumnLink, Section } from '../../../contracts/layout.ts';
import { type ReportDefinition, usesDates } from '../../../contracts/reports.ts';
import type { Chartable } from '../results/chart-choice.ts';

export type Passed = ColumnLink['parameters'];

/** A value that the other report asks for. */
export interface LinkInput {
  name: string;
  label: string;
  /** What it is when no column fills it. */
  otherwise: 'asked' | 'default' | 'all' | 'period';
}

const DATES: LinkInput[] = [
  { name: 'start_date', label: 'Start Date', otherwise: 'period' },
  { name: 'end_date', label: 'End Date', otherwise: 'period' },
];

/** Own-rows parameters are filled from the reader, and never by a link. */
export function inputsOf(target: Pick<ReportDefinition, 'sections' | 'parameters'>): LinkInput[] {
  const asked = target.parameters.filter(({ from }) => from === undefined);
  const inputs = asked.map(({ name, label, optional, default: preset }): LinkInput => {
    if (preset !== undefined) return { name, label, otherwise: 'default' };
    return { name, label, otherwise: optional ? 'all' : 'asked' };
  });
  return usesDates(target) ? [...inputs, ...DATES] : inputs;
}

/** The columns that can link or be passed. Of a pivot, only those that name its rows. */
export function linkableColumns({ show, pivot }: Section, { columns }: Chartable): string[] {
  if (show !== 'table') return [];
  const names = new Set(columns.map(({ name }) => name));
  return [...names].filter((name) => name !== pivot?.across && name !== pivot?.value);
}

export function columnFor(passed: Passed, name: string): string | undefined {
  return Object.hasOwn(passed, name) ? passed[name] : undefined;
}

/** Leaves out what the other report no longer asks for. */
export function passedTo(inputs: LinkInput[], passed: Passed): Passed {
  const isAsked = (name: string): boolean => inputs.some((input) => input.name === name);
  return Object.fromEntries(Object.entries(passed).filter(([name]) => isAsked(name)));
}

/** The date that is not passed, if the other one is. */
export function missingDate(passed: Passed): string | undefined {
  const missing = DATES.filter(({ name }) => columnFor(passed, name) === undefined);
  return missing.length === 1 ? missing[0]?.name : undefined;
}

/** "Customer ID" is the name customer_id. */
function plain(name: string): string {
  return name.toLowerCase().replace(/[\s_]/g, '');
}

/** Fills each input from the column of its name, or else of its label. */
export function passedByName(inputs: LinkInput[], columns: string[]): Passed {
  const named = (name: string): string | undefined =>
    columns.find((column) => column === name) ??
    columns.find((column) => plain(column) === plain(name));
  const pairs = inputs.flatMap(({ name, label }) => {
    const column = named(name) ?? named(label);
    return column === undefined ? [] : [[name, column] as const];
  });
  const passed = Object.fromEntries(pairs);
  const withoutDates = inputs.filter((input) => !DATES.includes(input));
  return missingDate(passed) ? passedTo(withoutDates, passed) : passed;
}
