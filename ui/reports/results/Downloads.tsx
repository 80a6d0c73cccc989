import Box from '@mui/material/Box';
import type { ButtonProps } from '@mui/material/Button';
import type { ReactNode } from 'react';
import { DownloadButton } from '../../components/DownloadButton.tsx';

interface Props extends Pick<ButtonProps, 'variant' | 'size'> {
  run: { downloadUrl: string | null; excelUrl: string | null };
  /** Shown when there are no files. */
  none?: ReactNode;
}

export function Downloads({ run, none, size = 'small', variant }: Props): ReactNode {
  if (!run.downloadUrl || !run.excelUrl) return none;
  return (
    <Box sx={{ display: 'inline-flex', gap: variant ? 1 : 0 }}>
      <DownloadButton path={run.downloadUrl} size={size} variant={variant}>
        CSV
      </DownloadButton>
      <DownloadButton path={run.excelUrl} size={size} variant={variant}>
        Excel
      </DownloadButton>
    </Box>
  );
}
