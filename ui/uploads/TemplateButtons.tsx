import type { ReactElement } from 'react';
import type { Upload } from '../../contracts/uploads.ts';
import { DownloadButton } from '../components/DownloadButton.tsx';

export function TemplateButtons({ upload }: { upload: Upload }): ReactElement {
  const path = `/api/uploads/${upload.id}/template?format=`;
  return (
    <>
      <DownloadButton path={`${path}csv`}>CSV Template</DownloadButton>
      <DownloadButton path={`${path}xlsx`}>Excel Template</DownloadButton>
    </>
  );
}
