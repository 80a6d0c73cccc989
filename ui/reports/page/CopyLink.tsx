import LinkIcon from '@mui/icons-material/Link';
import { Button, TextField } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { useNotify } from 'react-admin';
import { ViewDialog } from '../../components/record-dialogs.tsx';

const COPIED = 'Link copied. It runs the report afresh for whoever opens it.';
const LEFT_OUT = 'It lacks your changes to the controls. Press Run first to include them.';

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
export function CopyLink({ hasUnrunChanges }: { hasUnrunChanges: () => boolean }): ReactElement {
  const notify = useNotify();
  const [refused, setRefused] = useState<string>();

  async function copyAddress(): Promise<void> {
    const { href } = window.location;
    if (!(await copy(href))) return setRefused(href);
    if (hasUnrunChanges()) notify(`Link copied. ${LEFT_OUT}`, { type: 'warning' });
    else notify(COPIED, { type: 'success' });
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
            helperText={
              <>
                This browser did not allow copying. Select the link and copy it.{' '}
                {hasUnrunChanges() && LEFT_OUT}
              </>
            }
            onFocus={({ target }) => target.select()}
            slotProps={{ htmlInput: { readOnly: true } }}
          />
        </ViewDialog>
      )}
    </>
  );
}
