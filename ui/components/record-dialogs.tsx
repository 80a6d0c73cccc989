import Add from '@mui/icons-material/Add';
import { Button } from '@mui/material';
import type { ComponentProps, ReactElement, ReactNode } from 'react';
import { CanAccess, useDataProvider } from 'react-admin';
import { useSearchParams } from 'react-router';
import { ConfirmDialog } from './ConfirmDialog.tsx';
import { Modal, type ModalProps } from './Modal.tsx';

/** What a dialog about one record is given. */
export interface RecordProps<T> {
  record: T;
  onClose: () => void;
}

/** A dialog that edits `record`, or creates one if there is none. */
export type EditorProps<T> = Partial<RecordProps<T>> & { onClose: () => void };

interface CreateProps {
  resource: string;
  label: string;
  dialog: (close: () => void) => ReactNode;
}

/**
 * A page's main button and the dialog that it opens, for those who may create a record. The dialog
 * is open while the address has `?create=1`, so that other pages can link to it.
 */
export function CreateAction({ resource, label, dialog }: CreateProps): ReactElement {
  const [search, setSearch] = useSearchParams();
  const others = [...search].filter(([name]) => name !== 'create');
  const open = (): void => setSearch([...others, ['create', '1']], { replace: true });
  const close = (): void => setSearch(others, { replace: true });
  return (
    <CanAccess resource={resource} action="create">
      <Button variant="contained" startIcon={<Add />} onClick={open}>
        {label}
      </Button>
      {search.has('create') && dialog(close)}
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
};

export function DeleteDialog({ resource, id, ...question }: DeleteProps): ReactElement {
  const dataProvider = useDataProvider();
  const remove = (reason?: string): unknown =>
    dataProvider.delete(resource, { id, meta: { reason } });
  return <ConfirmDialog destructive confirmLabel="Delete" onConfirm={remove} {...question} />;
}
