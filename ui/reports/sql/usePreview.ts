import { useContext, useEffect, useMemo, useRef, useState } from 'react';
import { useEvent } from 'react-admin';
import { useForm, useFormContext, type UseFormReturn, useWatch } from 'react-hook-form';
import type { z } from 'zod';
import { rangeErrors, withRangeRule } from '../../../contracts/date-range.ts';
import type { Section } from '../../../contracts/layout.ts';
import { defaultValueOf, type ResolvedValue } from '../../../contracts/parameter-values.ts';
import { isOwnRows, type Parameter } from '../../../contracts/parameters.ts';
import { documentPreviewRequest } from '../../../contracts/previews.ts';
import { type ReportDefinition, type ReportKind, usesDates } from '../../../contracts/reports.ts';
import type { Period } from '../../../contracts/schedule.ts';
import { FormChecks, type FormHandle, useCheckedForm } from '../../components/CheckedForm.tsx';
import { tidyParameters } from '../form/parameter-drafts.ts';
import { lastMonth } from '../runs/presets.ts';
import {
  completeParameters,
  type PreviewValues,
  rangeLimitOf,
  sentValue,
  withinLimit,
} from './preview-values.ts';
import type { Drafting } from './useDraftChoices.ts';

/** The key stays with a section when it is moved, and is not saved. */
export type KeyedSection = Section & { key: number };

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
  form: FormHandle<PreviewValues>;
  methods: UseFormReturn<PreviewValues>;
  /** For the `DraftingContext` around the inputs of the report and of the preview. */
  drafting: Drafting;
  needsDates: boolean;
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

/** A blank input of an optional parameter is "All", so its default has to stand in the input. */
function useOptionalDefaults(
  drafts: Parameter[],
  { setValue }: UseFormReturn<PreviewValues>,
): void {
  const shown = useRef(new Map<string, ResolvedValue>());
  useEffect(() => {
    for (const declared of completeParameters(drafts)) {
      const preset = declared.optional ? defaultValueOf(declared) : null;
      const last = shown.current.get(declared.name) ?? null;
      if (JSON.stringify(preset) === JSON.stringify(last)) continue;
      shown.current.set(declared.name, preset);
      setValue(`parameters.${declared.name}`, preset);
    }
  }, [drafts, setValue]);
}

/** Decides which SQL a preview of the report form around it runs. `useDrawing` fetches the result. */
export function usePreview(
  kind: ReportKind,
  reportId: string | undefined,
  sectionsNow: () => KeyedSection[],
): Previewing {
  const report = useFormContext<ReportDefinition>();
  const [drafts, typedLimit] = useWatch<ReportDefinition, ['parameters', 'maxRangeDays']>({
    name: ['parameters', 'maxRangeDays'],
  });
  const [run, setRun] = useState<Run | null>(null);
  const maxRangeDays = rangeLimitOf(typedLimit);
  const needsDates = usesDates({ sections: sectionsNow(), parameters: tidyParameters(drafts) });

  /** A mail tells of its schedule's period even if no query uses it. */
  function datesFor({ startDate, endDate }: PreviewValues): Partial<Period> {
    const errors = rangeErrors({ startDate, endDate }, { maxRangeDays, needsDates: true });
    const isMailed = kind === 'auto_mail' && Object.keys(errors).length === 0;
    return needsDates || isMailed ? { startDate, endDate } : {};
  }

  function requestFor(values: PreviewValues): object {
    const { dataSourceId, timeZone, parameters } = report.getValues();
    return {
      kind,
      reportId,
      view: 'screen',
      runKey: '',
      report: { dataSourceId, timeZone, maxRangeDays, parameters: tidyParameters(parameters) },
      ...datesFor(values),
      parameters: Object.fromEntries(
        parameters.map((each) => [each.name, sentValue(each, values)]),
      ),
      asUserId: (isOwnRows(parameters) && values.asUserId) || null,
    };
  }

  const form = useCheckedForm<PreviewValues, Body>({
    schema: withRangeRule(documentPreviewRequest, { maxRangeDays, needsDates }),
    defaultValues: {
      ...withinLimit(lastMonth(report.getValues('timeZone')), maxRangeDays),
      parameters: {},
      asUserId: null,
    },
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
  const methods = useForm<PreviewValues>(form.props);
  useWatch({ control: methods.control });
  useOptionalDefaults(drafts, methods);
  const drafting = useMemo(
    () => ({ kind, reportId, report: report.control, preview: methods.control }),
    [kind, reportId, report.control, methods.control],
  );

  const isStale =
    run?.typed !== JSON.stringify(requestFor(methods.getValues())) ||
    !sectionsNow().every((section) => hasRun(run, section));
  const start = useEvent(form.submit);
  return { form, methods, drafting, needsDates, run, isStale, start, stop: () => setRun(null) };
}
