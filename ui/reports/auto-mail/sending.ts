// The dates and values that a report is sent or rehearsed with by hand.
import type { AutoMailReport } from '../../../contracts/auto-mail.ts';
import { usesDates } from '../../../contracts/reports.ts';
import type { Period } from '../../../contracts/schedule.ts';
import { variablesIn } from '../../../contracts/templates.ts';
import { defaultsOf, type Values } from '../runs/run-form.ts';
import { useCurrentPeriod } from './useCurrentPeriod.ts';

export type SendingForm = Period & { parameters: Values };

const DATE_VARIABLES = ['period', 'start_date', 'end_date'];

/** Whether the dates make a difference to the rows, the mail or the name of its files. */
export function asksForDates(report: AutoMailReport): boolean {
  const variables = [report.mailSubject, report.mailBody, report.fileName ?? ''].flatMap(
    variablesIn,
  );
  return usesDates(report) || variables.some((name) => DATE_VARIABLES.includes(name));
}

/** What the form starts with, once that is known. Dates that the server could not tell are blank. */
export function useSendingDefaults(report: AutoMailReport): SendingForm | undefined {
  const { period, isLoading } = useCurrentPeriod(report, asksForDates(report));
  if (isLoading) return undefined;
  return { startDate: '', endDate: '', ...period, parameters: defaultsOf(report) };
}

/** The form's values, for the report as it is now. Its parameters may have changed meanwhile. */
export function requestOf(report: AutoMailReport, form: SendingForm): object {
  const { startDate, endDate, parameters } = form;
  const given = report.parameters.map(({ name }) => [name, parameters[name] ?? null]);
  return {
    ...(asksForDates(report) && { startDate, endDate }),
    parameters: Object.fromEntries(given),
  };
}
