// What the forms that start a run hold, and how that becomes a request.
import type { z } from 'zod';
import { withRangeRule } from '../../../contracts/date-range.ts';
import { executeRequest, type Execution } from '../../../contracts/executions.ts';
import { defaultValueOf, type ResolvedValue } from '../../../contracts/parameter-values.ts';
import { isOwnRows, type Parameter } from '../../../contracts/parameters.ts';
import { type InstantReport, usesDates } from '../../../contracts/reports.ts';
import type { Period } from '../../../contracts/schedule.ts';
import { datesOf, type PeriodName } from './presets.ts';

export type Values = Record<string, ResolvedValue>;
export type ExecuteBody = z.infer<typeof executeRequest>;

export interface RunForm extends Period {
  /** The preset that the dates came from. */
  period: PeriodName | null;
  parameters: Values;
  asUserId: string | null;
}

/** Those that the server does not fill. */
export function askedOf({ parameters }: { parameters: Parameter[] }): Parameter[] {
  return parameters.filter(({ from }) => from === undefined);
}

export function defaultsOf(report: { parameters: Parameter[] }): Values {
  return Object.fromEntries(askedOf(report).map((each) => [each.name, defaultValueOf(each)]));
}

export function blankForm(report: InstantReport): RunForm {
  const parameters = defaultsOf(report);
  return { period: null, startDate: '', endDate: '', parameters, asUserId: null };
}

export function runSchema(report: InstantReport): z.ZodType<ExecuteBody> {
  const { maxRangeDays } = report;
  return withRangeRule(executeRequest, { maxRangeDays, needsDates: usesDates(report) });
}

/** A preset counts from the moment of the run, however long the form has been open. */
export function requestOf(report: InstantReport, form: RunForm): object {
  const { period, startDate, endDate, parameters, asUserId } = form;
  const dates = period ? datesOf(period, report.timeZone) : { startDate, endDate };
  return {
    ...(usesDates(report) && dates),
    parameters,
    ...(isOwnRows(report.parameters) && { asUserId }),
  };
}

/** Of a run's values, those that the report asks for now. */
export function askedValuesOf(report: InstantReport, run: Execution): Values {
  const names = new Set(askedOf(report).map(({ name }) => name));
  return Object.fromEntries(Object.entries(run.parameters).filter(([name]) => names.has(name)));
}
