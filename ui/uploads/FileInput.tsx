import { styled } from '@mui/material/styles';
import type { ReactElement } from 'react';
import { UPLOAD_EXTENSIONS } from '../../contracts/limits.ts';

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
