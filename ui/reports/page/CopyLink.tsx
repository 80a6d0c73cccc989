import LinkIcon from '@mui/icons-material/Link';
import { Button, TextField } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { useNotify } from 'react-admin';
import { ViewDialog } from '../../components/record-dialogs.tsx';

/** The older way, which also works on plain HTTP. */
function copyByCommand(text: string): boolean {
  function fill(event: ClipboardEvent): void {
    event.clipboardData?.setData('text/plain', text);
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener('copy', fill, true);
  const isCopied = document.execCommand('copy');
  removeEventListener('copy', fill, true);
  return isCopied;
}

async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return copyByCommand(text);
  }
}

/** Copies the page's address. Where the browser allows no copying, it shows it. */
export function CopyLink(): ReactElement {
  const notify = useNotify();
  const [refused, setRefused] = useState<string>();

  async function copyAddress(): Promise<void> {
    const { href } = window.location;
    if (!(await copy(href))) return setRefused(href);
    notify('Link copied. It runs the report afresh for whoever opens it.', { type: 'success' });
  }

  return (
    <>
      <Button variant="outlined" startIcon={<LinkIcon />} onClick={() => void copyAddress()}>
        Copy Link
      </Button>
      {refused && (
        <ViewDialog title="Copy Link" onClose={() => setRefused(undefined)}>
          <TextField
            fullWidth
            label="Link"
            value={refused}
            helperText="This browser did not allow copying. Select the link and copy it."
            onFocus={({ target }) => target.select()}
            slotProps={{ htmlInput: { readOnly: true } }}
          />
        </ViewDialog>
      )}
    </>
  );
}
