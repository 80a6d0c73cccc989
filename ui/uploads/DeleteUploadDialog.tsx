import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';
import { useDataProvider, useNotify } from 'react-admin';
import type { Upload } from '../../contracts/uploads.ts';
import { ConfirmDialog } from '../components/ConfirmDialog.tsx';

interface Props {
  upload: Upload;
  onClose: () => void;
}

export function DeleteUploadDialog({ upload, onClose }: Props): ReactElement {
  const dataProvider = useDataProvider();
  const notify = useNotify();

  async function remove(reason?: string): Promise<void> {
    await dataProvider.delete('master-upload', { id: upload.id, meta: { reason } });
    notify('Upload configuration deleted successfully!', { type: 'success' });
  }

  return (
    <ConfirmDialog
      destructive
      askReason
      title={`Delete ${upload.name}`}
      message="Are you sure you want to delete this upload configuration? This action cannot be undone."
      confirmLabel="Delete"
      onConfirm={remove}
      onClose={onClose}
    >
      <Typography variant="body2" color="textSecondary">
        The table {upload.tableName}, its rows and the upload history all stay.
      </Typography>
    </ConfirmDialog>
  );
}
