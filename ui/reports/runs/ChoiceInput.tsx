// A parameter whose choices come from a query, in a form that holds the values which they depend on.
import { type ReactElement, useEffect, useMemo } from 'react';
import { useFormContext, useWatch } from 'react-hook-form';
import {
  type ChoiceList,
  type ChoicesRequest,
  type Needs,
  needsOf,
} from '../../../contracts/choices.ts';
import { rangeDate } from '../../../contracts/date-range.ts';
import {
  type GivenValue,
  type Parameter,
  type ParameterValues,
  problemWith,
} from '../../../contracts/parameters.ts';
import type { ReportKind } from '../../../contracts/reports.ts';
import { isRefusal } from '../../api/api-error.ts';
import { useActions } from '../../api/data-provider.ts';
import { useField } from '../../components/Inputs.tsx';
import { RESOURCES } from '../kinds.ts';
import { ChoiceField } from './ChoiceField.tsx';

/** Where the choices of a report's parameters come from: a saved report, or a draft. */
export interface ReportChoices {
  /** All that the report declares. */
  parameters: Parameter[];
  /** Changes when the same request may get another answer, as when a draft's query is edited. */
  key?: string;
  load: (name: string, request: ChoicesRequest, signal: AbortSignal) => Promise<ChoiceList>;
}

export function useSavedChoices(
  kind: ReportKind,
  { id, parameters }: { id: string; parameters: Parameter[] },
): ReportChoices {
  const { listChoices } = useActions();
  return {
    parameters,
    load: (name, request, signal) => listChoices(RESOURCES[kind], id, name, request, signal),
  };
}

interface FormValues {
  startDate?: string;
  endDate?: string;
  parameters?: ParameterValues;
  asUserId?: string | null;
}

function isReady(declared: Parameter, value: GivenValue | null | undefined): boolean {
  if (value === '' && declared.type === 'text' && !declared.multiple) return true;
  const isBlank = value === '' || [value ?? []].flat().length === 0;
  if (isBlank) return declared.optional === true || declared.default !== undefined;
  return problemWith(declared, value ?? '') === null;
}

function hasDates({ startDate = '', endDate = '' }: FormValues): boolean {
  const areDates = [startDate, endDate].every((date) => rangeDate.safeParse(date).success);
  return areDates && startDate <= endDate;
}

function waitingFor({ parameters, needsDates }: Needs, form: FormValues): string | undefined {
  const lacking = parameters
    .filter((each) => each.from === undefined && !isReady(each, form.parameters?.[each.name]))
    .map(({ label }) => label);
  if (needsDates && !hasDates(form)) lacking.unshift('the dates');
  if (lacking.length === 0) return undefined;
  return `Choose ${new Intl.ListFormat('en').format(lacking)} first.`;
}

function requestFor(needs: Needs, form: FormValues): Omit<ChoicesRequest, 'q'> {
  const given = Object.entries(form.parameters ?? {}).filter(([name]) =>
    needs.parameters.some((each) => each.name === name && each.from === undefined),
  );
  return {
    ...(needs.needsDates && { startDate: form.startDate, endDate: form.endDate }),
    parameters: Object.fromEntries(given),
    asUserId: form.asUserId ?? undefined,
  };
}

/** A refusal that is about something else in the form is shown there, and not repeated here. */
function inBrief(error: unknown, needs: Needs): unknown {
  if (!isRefusal(error)) return error;
  if (error.code === 'own_rows') return new Error('The choices cannot be listed.');
  const wrong = needs.parameters.find(({ name }) => `parameters.${name}` in error.errors);
  return wrong ? new Error(`Correct ${wrong.label} first.`) : error;
}

interface Props {
  parameter: Parameter;
  choices: ReportChoices;
  blank?: string;
}

export function ChoiceInput({ parameter, choices, blank }: Props): ReactElement {
  const { name, label, multiple } = parameter;
  const { ref, onChange, ...field } = useField<GivenValue | null>(`parameters.${name}`);
  const { clearErrors } = useFormContext();
  const form = useWatch() as FormValues;
  const needs = useMemo(
    () => needsOf(parameter, choices.parameters),
    [parameter, choices.parameters],
  );
  const request = requestFor(needs, form);
  const waiting = waitingFor(needs, form);

  const key = JSON.stringify([choices.key, request, waiting]);
  // A value that was refused may be among the new choices.
  useEffect(() => clearErrors(`parameters.${name}`), [clearErrors, name, key]);

  async function load(q: string, chosen: string[], signal: AbortSignal): Promise<ChoiceList> {
    const parameters = { ...request.parameters, ...(chosen.length > 0 && { [name]: chosen }) };
    try {
      return await choices.load(name, { ...request, q, parameters }, signal);
    } catch (error) {
      throw inBrief(error, needs);
    }
  }

  return (
    <ChoiceField
      {...field}
      {...{ label, multiple, blank }}
      inputRef={ref}
      source={{ key, waiting, load }}
      onChange={(value) => {
        clearErrors(`parameters.${name}`);
        onChange(value);
      }}
    />
  );
}
