import FileDownloadOutlined from '@mui/icons-material/FileDownloadOutlined';
import Button, { type ButtonProps } from '@mui/material/Button';
import CircularProgress from '@mui/material/CircularProgress';
import { useMutation } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import { useNotify } from 'react-admin';
import { useActions } from '../api/data-provider.ts';

interface Props extends ButtonProps {
  /** From the server's root, like a `downloadUrl`. */
  path: string;
  /** In place of the data provider's `download`. */
  start?: () => Promise<void>;
}

/** Shows that a file is on its way, and says so if it does not come. */
export function DownloadButton({ path, start, ...props }: Props): ReactElement {
  const notify = useNotify();
  const { download } = useActions();
  const { mutate, isPending } = useMutation({
    mutationFn: start ?? (() => download(path)),
    onError: ({ message }) => notify(`The file was not downloaded. ${message}`, { type: 'error' }),
  });
  // A `loading` button is disabled, and would drop the keyboard's focus.
  const icon = isPending ? (
    <CircularProgress aria-hidden size={18} color="inherit" sx={{ p: 0.25 }} />
  ) : (
    <FileDownloadOutlined />
  );
  return <Button size="small" startIcon={icon} onClick={() => isPending || mutate()} {...props} />;
}
