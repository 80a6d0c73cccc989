import Typography from '@mui/material/Typography';
import type { ReactElement, ReactNode } from 'react';
import { withReason } from '../../contracts/grants.ts';
import { FormDialog } from './FormDialog.tsx';
import { TextInput } from './Inputs.tsx';

interface Props {
  title: string;
  message: string;
  confirmLabel: string;
  destructive?: boolean;
  /** Offers a field for a reason, which goes to the audit trail. */
  askReason?: boolean;
  /** The dialog closes when this succeeds, and shows the error when it fails. */
  onConfirm: (reason?: string) => unknown;
  onClose: () => void;
  onProblem?: (message: string) => void;
  children?: ReactNode;
}

export function ConfirmDialog(props: Props): ReactElement {
  const { message, confirmLabel, askReason, onConfirm, children, ...dialog } = props;
  return (
    <FormDialog
      {...dialog}
      size="xs"
      submitLabel={confirmLabel}
      schema={withReason}
      defaultValues={{ reason: '' }}
      onSubmit={({ reason }) => onConfirm(reason || undefined)}
    >
      <Typography>{message}</Typography>
      {children}
      {askReason && (
        <TextInput name="reason" label="Reason" helperText="Optional. Kept in the audit trail." />
      )}
    </FormDialog>
  );
}
