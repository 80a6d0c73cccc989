import type { Execution } from '../../../contracts/executions.ts';
import { Refusal } from '../../../contracts/errors.ts';
import { type ResolvedValue, resolveParameters } from '../../../contracts/parameter-values.ts';
import { type InstantReport, usesDates } from '../../../contracts/reports.ts';
import { askedOf, type RunForm } from '../runs/run-form.ts';

/** The order of a list makes no difference to the rows. */
function written(value: ResolvedValue | undefined): string | undefined {
  return JSON.stringify(Array.isArray(value) ? value.toSorted() : value);
}

/** Whether running the form now would ask what this run asked. */
export function isRunOf(run: Execution, form: RunForm, report: InstantReport): boolean {
  const hasOtherDates = run.startDate !== form.startDate || run.endDate !== form.endDate;
  if (hasOtherDates && usesDates(report)) return false;
  if (run.asUserId !== (form.asUserId || null)) return false;
  try {
    return resolveParameters(askedOf(report), form.parameters).every(
      ({ name, value }) => written(value) === written(run.parameters[name]),
    );
  } catch (error) {
    if (error instanceof Refusal) return false;
    throw error;
  }
}
