import Alert from '@mui/material/Alert';
import AlertTitle from '@mui/material/AlertTitle';
import Button from '@mui/material/Button';
import type { ReactElement } from 'react';
import type { Batch } from '../../../contracts/batches.ts';
import type { Upload } from '../../../contracts/uploads.ts';
import { keyTitles } from '../../batches/wording.ts';
import { formatCount } from '../../components/format.ts';

const SHOWN_KEYS = 12;

function scopeOf(upload: Upload, check: Batch): string {
  if (upload.keyColumns.length === 0) return 'That is every record in the table.';
  const keys = new Set(
    check.results.map(({ data }) =>
      upload.keyColumns.map((key) => data[key] ?? 'empty').join(' / '),
    ),
  );
  const listed = [...keys].slice(0, SHOWN_KEYS).join(', ');
  // A check answers only the file's first rows, so later ones may hold other keys.
  const complete = keys.size <= SHOWN_KEYS && check.results.length === check.total;
  const rest = complete ? '' : ', and any other that occurs in the file';
  return `The file replaces the records with this ${keyTitles(upload)}: ${listed}${rest}.`;
}

interface Props {
  upload: Upload;
  check: Batch;
  onConfirm: () => void;
}

export function ReplaceConfirmation({ upload, check, onConfirm }: Props): ReactElement {
  const deleted = formatCount(check.deleted, 'record');
  return (
    <Alert severity="warning">
      <AlertTitle>
        {deleted} will be deleted from {upload.tableName}
      </AlertTitle>
      {scopeOf(upload, check)} This cannot be undone.
      <Button
        variant="contained"
        color="error"
        onClick={onConfirm}
        sx={{ display: 'flex', mt: 1.5, mb: 0.5 }}
      >
        Delete {deleted} and load {formatCount(check.successful, 'row')}
      </Button>
    </Alert>
  );
}
