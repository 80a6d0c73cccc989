import { type SyntheticEvent, useContext, useEffect, useRef, useState } from 'react';
import { useForm, useFormContext, type UseFormReturn, useWatch } from 'react-hook-form';
import type { z } from 'zod';
import { type Preview, previewRequest, type ReportDefinition } from '../../../contracts/reports.ts';
import type { Period } from '../../../contracts/schedule.ts';
import { lineAndColumn } from '../../../contracts/sql-characters.ts';
import { changedZone } from '../../../contracts/time-zones.ts';
import { ApiError } from '../../api/api-error.ts';
import { useActions } from '../../api/data-provider.ts';
import { FormChecks, type FormHandle, useCheckedForm } from '../../components/CheckedForm.tsx';
import { tidyParameters } from '../form/ParametersInput.tsx';
import { lastMonth } from '../runs/presets.ts';

interface ErrorPlace {
  from: number;
  to: number;
  line: number;
  column: number;
}

/** The word at an offset of the query. An error at the very end points to the last character. */
function errorPlace(query: string, offset: number): ErrorPlace {
  // `trimEnd` would also drop a no-break space, which may be the very error.
  const last = query.split('').findLastIndex((character) => !' \t\r\n'.includes(character));
  const from = Math.max(0, Math.min(offset, last));
  const word = /^[:\w.]+/.exec(query.slice(from))?.[0] ?? ' ';
  return { from, to: from + word.length, ...lineAndColumn(query, from) };
}

type Values = Period & { parameters: Record<string, string | undefined> };
type Body = z.infer<typeof previewRequest>;

export interface Previewing {
  /** The dates and values to try the query with. They are not saved with the report. */
  form: FormHandle<Values>;
  methods: UseFormReturn<Values>;
  isOpen: boolean;
  /** The query, the dates or a value has changed since the latest preview. */
  isStale: boolean;
  /** The latest answer, with the query that it answers. */
  outcome?: { query: string; result?: Preview; place?: ErrorPlace };
  run: (event: SyntheticEvent) => void;
  /** Also gives up a preview that is still running. */
  close: () => void;
}

/** Runs the query of the report form around it, as it stands, without saving it. */
export function usePreview(reportId: string | undefined): Previewing {
  const report = useFormContext<ReportDefinition>();
  const { previewQuery } = useActions();
  const [isOpen, setOpen] = useState(false);
  const [outcome, setOutcome] = useState<Previewing['outcome']>();
  const [asked, setAsked] = useState('');
  const running = useRef<AbortController>(null);
  useEffect(() => () => running.current?.abort(), []);

  function requestFor(values: Values): object {
    const { query, dataSourceId, timeZone, parameters } = report.getValues();
    const given = parameters.map(({ name }) => [name, values.parameters[name] || null]);
    return {
      query,
      reportId,
      dataSourceId,
      timeZone: changedZone(timeZone, reportId && report.formState.defaultValues?.timeZone),
      startDate: values.startDate,
      endDate: values.endDate,
      parameters: Object.fromEntries(given),
      declared: tidyParameters(parameters),
    };
  }

  const form = useCheckedForm<Values, Body>({
    schema: previewRequest,
    defaultValues: { ...lastMonth(report.getValues('timeZone')), parameters: {} },
    toInput: requestFor,
    alsoChecks: useContext(FormChecks),
    async onSubmit(body, values) {
      setAsked(JSON.stringify(requestFor(values)));
      const { query } = body;
      const { signal } = (running.current = new AbortController());
      try {
        setOutcome({ query, result: await previewQuery(body, signal) });
      } catch (error) {
        if (signal.aborted) return;
        const offset = error instanceof ApiError ? error.details.position : undefined;
        if (typeof offset === 'number') setOutcome({ query, place: errorPlace(query, offset) });
        throw error;
      }
    },
  });

  // It sits inside the report's form, and HTML allows no `Form` within another.
  const methods = useForm<Values>(form.props);
  useWatch({ control: methods.control });

  return {
    form,
    methods,
    isStale: asked !== JSON.stringify(requestFor(methods.getValues())),
    isOpen,
    outcome,
    run(event) {
      event.preventDefault();
      event.stopPropagation();
      setOpen(true);
      setOutcome(undefined);
      form.submit();
    },
    close() {
      running.current?.abort();
      setOpen(false);
    },
  };
}
