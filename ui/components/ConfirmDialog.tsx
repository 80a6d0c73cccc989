import { Box, Typography } from '@mui/material';
import { type ReactElement, type ReactNode, useEffect, useRef } from 'react';
import { Confirm, TextInput } from 'react-admin';
import { withReason } from '../../contracts/grants.ts';
import { refreshAll } from '../api/query-client.ts';
import { CheckedForm, type FormOptions, FormProblem, useCheckedForm } from './CheckedForm.tsx';
import { KeepInput } from './UnsavedInput.tsx';

interface Props extends Pick<FormOptions<object, object>, 'success' | 'onProblem'> {
  title: string;
  message: string;
  confirmLabel: string;
  destructive?: boolean;
  /** Offers a field for a reason, which goes to the audit trail. */
  askReason?: boolean;
  /** The dialog closes when this succeeds, and shows the error when it fails. */
  onConfirm: (reason?: string) => unknown;
  onClose: () => void;
  children?: ReactNode;
}

/** Takes the focus from the confirming button, where a stray Enter or space would press it. */
function Question({ children }: { children: ReactNode }): ReactElement {
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => box.current?.focus(), []);
  return (
    <Box ref={box} tabIndex={-1} sx={{ display: 'grid', gap: 2 }}>
      {children}
    </Box>
  );
}

export function ConfirmDialog(props: Props): ReactElement {
  const { onConfirm, onClose } = props;
  const form = useCheckedForm({
    schema: withReason,
    defaultValues: { reason: '' },
    success: props.success,
    onProblem: props.onProblem,
    async onSubmit({ reason }) {
      await onConfirm(reason || undefined);
      onClose();
      refreshAll();
    },
  });
  const content = (
    <CheckedForm form={form}>
      <Question>
        <FormProblem problem={form.problem} />
        <Typography>{props.message}</Typography>
        {props.children}
        {props.askReason && (
          <TextInput
            source="reason"
            label="Reason"
            helperText="Optional. Kept in the audit trail."
          />
        )}
      </Question>
      <KeepInput hasChanged={form.hasChanged} />
    </CheckedForm>
  );
  return (
    <Confirm
      isOpen
      title={<>{props.title}</>}
      content={content}
      confirm={props.confirmLabel}
      confirmColor={props.destructive ? 'warning' : 'primary'}
      loading={form.isSubmitting}
      onConfirm={form.submit}
      // The second half of the double click that opened the dialog lands on its backdrop.
      onClose={(_event, cause?: string) => cause !== 'backdropClick' && onClose()}
    />
  );
}
