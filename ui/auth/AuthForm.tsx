import Box from '@mui/material/Box';
import type { ReactElement, ReactNode } from 'react';
import type { FieldValues } from 'react-hook-form';
import {
  CheckedForm,
  type FormOptions,
  FormProblem,
  SubmitButton,
  useCheckedForm,
} from '../components/CheckedForm.tsx';

type Props<Values extends FieldValues, Body> = FormOptions<Values, Body> & {
  submitLabel: string;
  children: ReactNode;
};

export function AuthForm<Values extends FieldValues, Body>(
  props: Props<Values, Body>,
): ReactElement {
  const form = useCheckedForm(props);
  return (
    <CheckedForm form={form}>
      <Box sx={{ display: 'grid', gap: 2 }}>
        <FormProblem problem={form.problem} />
        {props.children}
        <SubmitButton label={props.submitLabel} sx={{ minHeight: 40, mt: 0.5 }} />
      </Box>
    </CheckedForm>
  );
}
