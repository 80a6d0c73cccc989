import FileDownloadOutlined from '@mui/icons-material/FileDownloadOutlined';
import Button, { type ButtonProps } from '@mui/material/Button';
import type { ReactElement } from 'react';
import { useNotify } from 'react-admin';
import { failureMessage } from '../api/api-error.ts';
import { useActions } from '../api/data-provider.ts';

/** `path` is from the server's root, like a `downloadUrl`. */
export function DownloadButton({ path, ...props }: ButtonProps & { path: string }): ReactElement {
  const notify = useNotify();
  const { download } = useActions();
  const start = (): void => {
    download(path).catch((error) => notify(failureMessage(error), { type: 'error' }));
  };
  return <Button size="small" startIcon={<FileDownloadOutlined />} onClick={start} {...props} />;
}
