import Add from '@mui/icons-material/Add';
import { Button } from '@mui/material';
import type { ComponentProps, ReactElement, ReactNode } from 'react';
import { CanAccess, useDataProvider, useNotify } from 'react-admin';
import { ConfirmDialog } from './ConfirmDialog.tsx';
import { Modal, type ModalProps } from './Modal.tsx';
import { useCreateDialog } from './useCreateDialog.ts';

interface CreateProps {
  resource: string;
  label: string;
  dialog: (close: () => void) => ReactNode;
}

/** A page's main button and the dialog that it opens, for those who may create a record. */
export function CreateAction({ resource, label, dialog }: CreateProps): ReactElement {
  const { isOpen, open, close } = useCreateDialog();
  return (
    <CanAccess resource={resource} action="create">
      <Button variant="contained" startIcon={<Add />} onClick={open}>
        {label}
      </Button>
      {isOpen && dialog(close)}
    </CanAccess>
  );
}

/** A dialog that only shows something. Its `actions` stand before Close. */
export function ViewDialog(
  props: Omit<ModalProps, 'actions'> & { actions?: ReactNode },
): ReactElement {
  const actions = (
    <>
      {props.actions}
      <Button variant="outlined" onClick={props.onClose}>
        Close
      </Button>
    </>
  );
  return <Modal {...props} actions={actions} />;
}

type DeleteProps = Omit<ComponentProps<typeof ConfirmDialog>, 'onConfirm' | 'confirmLabel'> & {
  resource: string;
  id: string;
  confirmLabel?: string;
  success: string;
};

export function DeleteDialog({ resource, id, success, ...question }: DeleteProps): ReactElement {
  const dataProvider = useDataProvider();
  const notify = useNotify();
  async function remove(reason?: string): Promise<void> {
    await dataProvider.delete(resource, { id, meta: { reason } });
    notify(success, { type: 'success' });
  }
  return <ConfirmDialog destructive confirmLabel="Delete" onConfirm={remove} {...question} />;
}
