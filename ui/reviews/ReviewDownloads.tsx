import type { ButtonProps } from '@mui/material';
import type { ReactNode } from 'react';
import type { ReviewSummary } from '../../contracts/reviews.ts';
import { DownloadButton } from '../components/buttons.tsx';

type Props = Pick<ButtonProps, 'size' | 'variant'> & { review: ReviewSummary };

export function ReviewDownloads({ review: { pdfUrl, excelUrl }, ...look }: Props): ReactNode {
  if (!pdfUrl || !excelUrl) return null;
  return (
    <>
      <DownloadButton path={pdfUrl} {...look}>
        PDF
      </DownloadButton>
      <DownloadButton path={excelUrl} {...look}>
        Excel
      </DownloadButton>
    </>
  );
}
