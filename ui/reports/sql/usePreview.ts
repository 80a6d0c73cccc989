import { useContext, useState } from 'react';
import { useEvent } from 'react-admin';
import { useForm, useFormContext, type UseFormReturn, useWatch } from 'react-hook-form';
import type { z } from 'zod';
import type { Section } from '../../../contracts/layout.ts';
import type { ResolvedValue } from '../../../contracts/parameter-values.ts';
import { isOwnRows, type Parameter } from '../../../contracts/parameters.ts';
import { documentPreviewRequest } from '../../../contracts/previews.ts';
import type { ReportDefinition, ReportKind } from '../../../contracts/reports.ts';
import type { Period } from '../../../contracts/schedule.ts';
import { FormChecks, type FormHandle, useCheckedForm } from '../../components/CheckedForm.tsx';
import { tidyParameters } from '../form/ParametersInput.tsx';
import { lastMonth } from '../runs/presets.ts';

/** The key stays with a section when it is moved, and is not saved. */
export type KeyedSection = Section & { key: number };

type Values = Period & {
  parameters: Record<string, ResolvedValue | undefined>;
  asUserId: string | null;
};
type Body = z.infer<typeof documentPreviewRequest>;

/** All that decides the rows, as it was when the preview was started. */
export interface Run {
  body: Body;
  /** By the key of their section. */
  queries: Map<number, string>;
  /** The dates, values and settings, for telling whether they have changed. */
  typed: string;
}

export interface Previewing {
  /** The dates and values to try the queries with. They are not saved with the report. */
  form: FormHandle<Values>;
  methods: UseFormReturn<Values>;
  run: Run | null;
  /** A query, the dates or a value has changed since the run. */
  isStale: boolean;
  /** Checks the dates and values, and makes a new run of the queries as they stand. */
  start: () => void;
  /** Also gives up a run that is under way. */
  stop: () => void;
}

export function hasRun(run: Run | null, { key, query }: KeyedSection): boolean {
  return run?.queries.get(key) === query;
}

/** What was typed may be from before the parameter was changed. `null` asks for the default. */
function sentValue(declared: Parameter, typed: ResolvedValue | undefined): ResolvedValue | null {
  if (declared.from !== undefined || !typed?.length) return null;
  return declared.multiple ? typed : String(typed);
}

/** Decides which SQL a preview of the report form around it runs. `useDrawing` fetches the result. */
export function usePreview(
  kind: ReportKind,
  reportId: string | undefined,
  sectionsNow: () => KeyedSection[],
): Previewing {
  const report = useFormContext<ReportDefinition>();
  const [run, setRun] = useState<Run | null>(null);

  function requestFor(values: Values): object {
    const { dataSourceId, timeZone, parameters } = report.getValues();
    const typed = new Map(Object.entries(values.parameters));
    return {
      kind,
      reportId,
      view: 'screen',
      runKey: '',
      report: { dataSourceId, timeZone, parameters: tidyParameters(parameters) },
      startDate: values.startDate,
      endDate: values.endDate,
      parameters: Object.fromEntries(
        parameters.map((each) => [each.name, sentValue(each, typed.get(each.name))]),
      ),
      asUserId: (isOwnRows(parameters) && values.asUserId) || null,
    };
  }

  const form = useCheckedForm<Values, Body>({
    schema: documentPreviewRequest,
    defaultValues: { ...lastMonth(report.getValues('timeZone')), parameters: {}, asUserId: null },
    toInput: requestFor,
    alsoChecks: useContext(FormChecks),
    onSubmit: (body, values) =>
      setRun({
        body: { ...body, runKey: `${Date.now()}-${Math.random()}` },
        queries: new Map(sectionsNow().map(({ key, query }) => [key, query])),
        typed: JSON.stringify(requestFor(values)),
      }),
  });

  // It sits inside the report's form, and HTML allows no `Form` within another.
  const methods = useForm<Values>(form.props);
  useWatch({ control: methods.control });

  const isStale =
    run?.typed !== JSON.stringify(requestFor(methods.getValues())) ||
    !sectionsNow().every((section) => hasRun(run, section));
  return { form, methods, run, isStale, start: useEvent(form.submit), stop: () => setRun(null) };
}
