import { styled } from '@mui/material';
import type { ReactElement } from 'react';
import { MAX_UPLOAD_BYTES, UPLOAD_EXTENSIONS } from '../../contracts/limits.ts';
import { type Upload, uploadMessages } from '../../contracts/uploads.ts';
import { DownloadButton } from '../components/buttons.tsx';

/** Why a file is not worth sending, if it is not. */
export function fileProblem(file: File): string | null {
  const name = file.name.toLowerCase();
  if (!UPLOAD_EXTENSIONS.some((extension) => name.endsWith(extension)))
    return uploadMessages.wrongFileType;
  return file.size > MAX_UPLOAD_BYTES ? uploadMessages.fileTooLarge : null;
}

export function formWith(
  file: File,
  fields: Record<string, string | boolean | undefined>,
): FormData {
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    if (value !== undefined) form.set(name, String(value));
  }
  form.set('file', file);
  return form;
}

const InvisibleInput = styled('input')({
  position: 'absolute',
  inset: 0,
  width: '100%',
  opacity: 0,
  cursor: 'pointer',
  '&::file-selector-button': { cursor: 'pointer' },
  '&:disabled': { cursor: 'default' },
});

interface Props {
  label: string;
  disabled?: boolean;
  onFile: (file: File) => void;
}

/** Lies over its positioned parent, which thereby takes clicks and the keyboard's focus. */
export function FileInput({ label, disabled, onFile }: Props): ReactElement {
  return (
    <InvisibleInput
      type="file"
      title=""
      aria-label={label}
      accept={UPLOAD_EXTENSIONS.join(',')}
      disabled={disabled}
      onChange={(event) => {
        const file = event.target.files?.[0];
        // Without this, choosing the same file again after mending it would go unnoticed.
        event.target.value = '';
        if (file) onFile(file);
      }}
    />
  );
}

export function TemplateButtons({ upload }: { upload: Upload }): ReactElement {
  const path = `/api/uploads/${upload.id}/template?format=`;
  return (
    <>
      <DownloadButton path={`${path}csv`}>CSV Template</DownloadButton>
      <DownloadButton path={`${path}xlsx`}>Excel Template</DownloadButton>
    </>
  );
}
