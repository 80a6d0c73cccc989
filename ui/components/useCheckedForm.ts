import { createContext, type SyntheticEvent, useState } from 'react';
import {
  type DefaultValues,
  type FieldValues,
  type Path,
  useForm,
  type UseFormReturn,
} from 'react-hook-form';
import type { z } from 'zod';
import { check } from '../../contracts/validation.ts';
import { ApiError, failureMessage } from '../api/api-error.ts';

/** What a form has on screen. */
export interface Shown {
  /** The fields that have an input. */
  names: Set<string>;
  /** For what a value does not tell. A check that fails shows why, and gives its input. */
  checks: Set<() => HTMLElement | null>;
}

function nothingShown(): Shown {
  return { names: new Set(), checks: new Set() };
}

export interface FormOptions<Values extends FieldValues, Body> {
  defaultValues: DefaultValues<Values>;
  /** The contract that the server checks the same body with. */
  schema: z.ZodType<Body>;
  /** From what was typed to what `schema` checks, where they differ. */
  toInput?: (values: Values) => unknown;
  /** The inputs of another form that `toInput` reads. */
  alsoReads?: Shown;
  /** Field errors that it throws are shown at their inputs. */
  onSubmit: (body: Body, values: Values) => unknown;
  /** For a failure that the server did not explain. */
  failure?: string;
  /** Takes the first problem of each failed attempt, in place of the form's own notice. */
  onProblem?: (message: string) => void;
}

export interface CheckedForm<Values extends FieldValues> {
  methods: UseFormReturn<Values>;
  shown: Shown;
  submit: (event: SyntheticEvent) => void;
  isSubmitting: boolean;
  /** What went wrong that no input shows. */
  problem: string | null;
}

export const ShownFields = createContext(nothingShown());

/** A form that is checked with a contract, and keeps its input whatever goes wrong. */
export function useCheckedForm<Values extends FieldValues, Body>(
  options: FormOptions<Values, Body>,
): CheckedForm<Values> {
  const { defaultValues, schema, toInput, alsoReads, onSubmit, failure, onProblem } = options;
  const methods = useForm<Values>({ defaultValues });
  const [shown] = useState(nothingShown);
  const [problem, setProblem] = useState<string | null>(null);
  const [isSubmitting, setSubmitting] = useState(false);

  function showErrors(errors: Record<string, string>, summary?: string): void {
    const placed = [...shown.names].filter((field) => field in errors);
    placed.forEach((field, index) => {
      const error = { message: errors[field] };
      methods.setError(field as Path<Values>, error, { shouldFocus: index === 0 });
    });
    const unplaced = Object.entries(errors).find(([field]) => !shown.names.has(field))?.[1];
    if (onProblem) onProblem(summary ?? Object.values(errors)[0] ?? '');
    else setProblem(summary ?? unplaced ?? null);
  }

  async function attempt(): Promise<void> {
    const values = methods.getValues();
    const checked = check(schema, toInput ? toInput(values) : values);
    if (checked.errors) showErrors(checked.errors);
    const checks = [...shown.checks, ...(alsoReads?.checks ?? [])];
    const [refused] = checks.flatMap((each) => each() ?? []);
    if (checked.errors) return;
    if (refused) return refused.focus();
    setSubmitting(true);
    try {
      await onSubmit(checked.value, values);
    } catch (error) {
      const errors = error instanceof ApiError ? error.errors : {};
      const message = failureMessage(error, failure);
      showErrors(errors, Object.values(errors).includes(message) ? undefined : message);
    } finally {
      setSubmitting(false);
    }
  }

  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    // React bubbles a nested dialog's submit through the portal to the form that opened it.
    event.stopPropagation();
    if (isSubmitting) return;
    methods.clearErrors();
    setProblem(null);
    void attempt();
  }

  return { methods, shown, submit, isSubmitting, problem };
}
