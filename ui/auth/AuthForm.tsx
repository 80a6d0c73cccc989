import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import type { ReactElement, ReactNode } from 'react';
import { type FieldValues, FormProvider } from 'react-hook-form';
import { type FormOptions, ShownFields, useCheckedForm } from '../components/useCheckedForm.ts';

type Props<Values extends FieldValues, Body> = FormOptions<Values, Body> & {
  submitLabel: string;
  children: ReactNode;
};

export function AuthForm<Values extends FieldValues, Body>(
  props: Props<Values, Body>,
): ReactElement {
  const form = useCheckedForm(props);
  return (
    <FormProvider {...form.methods}>
      <ShownFields value={form.shown}>
        <Box component="form" noValidate onSubmit={form.submit} sx={{ display: 'grid', gap: 2 }}>
          {form.problem && <Alert severity="error">{form.problem}</Alert>}
          {props.children}
          <Button
            type="submit"
            variant="contained"
            loading={form.isSubmitting}
            sx={{ minHeight: 40, mt: 0.5 }}
          >
            {props.submitLabel}
          </Button>
        </Box>
      </ShownFields>
    </FormProvider>
  );
}
