import Alert from '@mui/material/Alert';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { type DataProvider, useDataProvider } from 'react-admin';
import type { BatchSummary } from '../../../contracts/batches.ts';
import { formatDateTime } from '../../components/format.ts';

async function earlierLoad(
  provider: DataProvider,
  uploadId: string,
  file: File,
): Promise<BatchSummary | null> {
  const digest = new Uint8Array(await crypto.subtle.digest('SHA-256', await file.arrayBuffer()));
  const sha256 = Array.from(digest, (byte) => byte.toString(16).padStart(2, '0')).join('');
  const filter = { uploadId, sha256, status: ['completed', 'completed_with_errors'] };
  const { data } = await provider.getList<BatchSummary>('master-upload/batches', {
    filter,
    sort: { field: 'startedAt', order: 'DESC' },
    pagination: { page: 1, perPage: 1 },
  });
  return data[0] ?? null;
}

/**
 * Warns before the rows go in twice. Plain HTTP has no `crypto.subtle`, and a user's history holds
 * only their own files, so the server's answer has the last word.
 */
export function LoadedBefore({ uploadId, file }: { uploadId: string; file: File }): ReactNode {
  const dataProvider = useDataProvider();
  const { data } = useQuery({
    queryKey: ['loaded-before', uploadId, file.name, file.size, file.lastModified],
    queryFn: () => earlierLoad(dataProvider, uploadId, file),
    enabled: isSecureContext,
  });
  return (
    data && (
      <Alert severity="warning">
        {data.uploadedBy} already loaded this file on {formatDateTime(data.startedAt)}.
      </Alert>
    )
  );
}
