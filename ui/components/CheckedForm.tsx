import { Alert, type AlertProps } from '@mui/material';
import {
  createContext,
  type ReactElement,
  type ReactNode,
  useEffect,
  useRef,
  useState,
} from 'react';
import { Form, SaveButton, type SaveButtonProps, useNotify } from 'react-admin';
import {
  createFormControl,
  type DefaultValues,
  type FieldValues,
  get,
  type Path,
  type ResolverOptions,
  type UseFormProps,
  useFormState,
} from 'react-hook-form';
import type { z } from 'zod';
import { check } from '../../contracts/validation.ts';
import { ApiError, failureMessage } from '../api/api-error.ts';

/** Tests what a value does not tell. A check that fails shows why, and gives its input. */
type InputChecks = Set<() => HTMLElement | null>;

/** The checks that the inputs of the form around have added. */
export const FormChecks = createContext<InputChecks>(new Set());

/** One promise for each input whose value may yet change. It leaves the set as it is settled. */
type InputWaits = Set<Promise<void>>;

export const FormWaits = createContext<InputWaits>(new Set());

export interface FormOptions<Values extends FieldValues, Body> {
  /** Read once, when the form opens. */
  defaultValues: DefaultValues<Values>;
  /** The contract that the server checks the same body with. */
  schema: z.ZodType<Body>;
  /** From what was typed to what `schema` checks, where they differ. */
  toInput?: (values: Values) => unknown;
  /** The checks of another form that `toInput` reads. */
  alsoChecks?: InputChecks;
  /** Field errors that it throws are shown at their inputs. */
  onSubmit: (body: Body, values: Values) => unknown;
  /** The toast that follows once `onSubmit` has succeeded. */
  success?: string;
  /** For a failure that the server did not explain. */
  failure?: string;
  /** Takes the first problem of each failed attempt, in place of the form's own notice. */
  onProblem?: (message: string) => void;
}

export interface FormHandle<Values extends FieldValues> {
  /** For react-admin's `Form`, or for `useForm`. */
  props: Pick<UseFormProps<Values>, 'formControl' | 'defaultValues' | 'resolver'>;
  checks: InputChecks;
  waits: InputWaits;
  /** Checks the values, and sends them if they pass. */
  save: (values: Values) => Promise<void>;
  /** Does what a submit button does, for a button outside the form. */
  submit: () => void;
  isSubmitting: boolean;
  hasChanged: () => boolean;
  /** What went wrong that no input shows. */
  problem: string | null;
}

/** A message without words of its own starts with the API's name for the field, as in `name: …`. */
function withoutFieldName(field: string, message: string): string {
  const [, path = '', colon, rest] = /^([\w.]+)(:?) (.+)/s.exec(message) ?? [];
  if (!rest || !`${path}.`.startsWith(`${field}.`)) return message;
  return colon ? rest : `This ${rest}`;
}

/** Checks a form with a contract, places its errors and the server's, and keeps the input. */
export function useCheckedForm<Values extends FieldValues, Body>(
  options: FormOptions<Values, Body>,
): FormHandle<Values> {
  const { schema, toInput, alsoChecks = [], onSubmit, success, failure, onProblem } = options;
  const notify = useNotify();
  const [defaultValues] = useState(options.defaultValues);
  const [{ formControl }] = useState(() => createFormControl<Values>({ defaultValues }));
  const [checks] = useState<InputChecks>(() => new Set());
  const [waits] = useState<InputWaits>(() => new Set());
  const [problem, setProblem] = useState<string | null>(null);
  const [isSubmitting, setSubmitting] = useState(false);

  // A resolver is told which inputs are on screen. `save` does the checking, once they are known.
  const inputs = useRef<ResolverOptions<Values>>(undefined);
  const resolver: UseFormProps<Values>['resolver'] = (values, _context, registered) => {
    inputs.current = registered;
    return { values, errors: {} };
  };

  function shownInputs(): string[] {
    const { names = [], fields } = inputs.current ?? {};
    return names.filter((name) => get(fields, `${name}.mount`));
  }

  function showErrors(shown: string[], errors: Record<string, string>, summary?: string): void {
    const placed = shown.filter((field) => field in errors);
    placed.forEach((field, index) => {
      const error = { message: withoutFieldName(field, errors[field] ?? '') };
      formControl.setError(field as Path<Values>, error, { shouldFocus: index === 0 });
    });
    const unplaced = Object.entries(errors).find(([field]) => !shown.includes(field))?.[1];
    if (onProblem) onProblem(summary ?? Object.values(errors)[0] ?? '');
    else setProblem(summary ?? unplaced ?? null);
  }

  const isOpen = useRef(true);
  useEffect(() => {
    isOpen.current = true;
    return () => void (isOpen.current = false);
  }, []);

  async function save(values: Values): Promise<void> {
    if (waits.size === 0) return send(values);
    setSubmitting(true);
    // One input's new value may set the next one to work.
    while (waits.size > 0) await Promise.all(waits);
    setSubmitting(false);
    if (isOpen.current) await send(formControl.getValues());
  }

  async function send(values: Values): Promise<void> {
    const shown = shownInputs();
    setProblem(null);
    const checked = check(schema, toInput ? toInput(values) : values);
    if (checked.errors) showErrors(shown, checked.errors);
    const [refused] = [...checks, ...alsoChecks].flatMap((each) => each() ?? []);
    if (checked.errors) return;
    if (refused) return refused.focus();
    setSubmitting(true);
    try {
      await onSubmit(checked.value, values);
      if (success) notify(success, { type: 'success' });
    } catch (error) {
      const errors = error instanceof ApiError ? error.errors : {};
      const message = failureMessage(error, failure);
      const summary = Object.values(errors).includes(message) ? undefined : message;
      // A form that was sent as it opened did not know its inputs yet.
      if (shown.length === 0) await formControl.trigger();
      showErrors(shown.length === 0 ? shownInputs() : shown, errors, summary);
    } finally {
      setSubmitting(false);
    }
  }

  return {
    props: { formControl, defaultValues, resolver },
    checks,
    waits,
    save,
    submit: () => void (isSubmitting || formControl.handleSubmit(save)()),
    isSubmitting,
    // The form's own `isDirty` misses the values that pickers and presets set.
    hasChanged: () => JSON.stringify(formControl.getValues()) !== JSON.stringify(defaultValues),
    problem,
  };
}

/** Keeps the record of a table row around the form from being merged into its values. */
const NO_RECORD = {};

interface Props<Values extends FieldValues> {
  form: FormHandle<Values>;
  children: ReactNode;
}

export function CheckedForm<Values extends FieldValues>(props: Props<Values>): ReactElement {
  const { form, children } = props;
  return (
    <FormChecks value={form.checks}>
      <FormWaits value={form.waits}>
        <Form
          {...(form.props as object)}
          noValidate
          disableInvalidFormNotification
          record={NO_RECORD}
          onSubmit={(values: FieldValues) =>
            form.isSubmitting ? undefined : form.save(values as Values)
          }
        >
          {children}
        </Form>
      </FormWaits>
    </FormChecks>
  );
}

export function FormProblem(props: AlertProps & { problem: string | null }): ReactNode {
  const { problem, ...alert } = props;
  return (
    problem && (
      <Alert severity="error" {...alert}>
        {problem}
      </Alert>
    )
  );
}

/** Can be pressed on an unchanged form too, which then says what it lacks. */
export function SubmitButton(props: SaveButtonProps): ReactElement {
  const { isSubmitting } = useFormState();
  return <SaveButton icon={null} alwaysEnable={!isSubmitting && !props.disabled} {...props} />;
}
