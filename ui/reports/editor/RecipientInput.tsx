import { TextField } from '@mui/material';
import { type KeyboardEvent, type ReactElement, type ReactNode, useState } from 'react';
import { MAX_KEY_LENGTH } from '../../../contracts/limits.ts';
import { Choice } from '../../components/Choice.tsx';
import type { LivePreview } from './useLivePreview.ts';

const LABEL = 'As Sent To';

/** Half an address is nobody's, so the preview follows only on Enter, or when the input is left. */
function TypedRecipient({ preview }: { preview: LivePreview }): ReactElement {
  const [typed, setTyped] = useState(preview.recipient ?? '');
  const show = (): void => preview.setRecipient(typed.trim() || undefined);

  function showOnEnter(event: KeyboardEvent): void {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    show();
  }
  return (
    <TextField
      label={LABEL}
      placeholder="The first mail"
      helperText="Type an address or a key, and press Enter."
      autoComplete="off"
      value={typed}
      onChange={({ target }) => setTyped(target.value)}
      onKeyDown={showOnEnter}
      onBlur={show}
      slotProps={{ htmlInput: { maxLength: MAX_KEY_LENGTH } }}
    />
  );
}

/** Whose mail or PDF the preview of a split report shows. */
export function RecipientInput({ preview }: { preview: LivePreview }): ReactNode {
  const { recipients } = preview;
  if (preview.isFromData) return <TypedRecipient preview={preview} />;
  if (recipients.length < 2) return null;
  return (
    <Choice
      label={LABEL}
      blank="The first recipient"
      labels={Object.fromEntries(recipients.map((address) => [address, address]))}
      value={preview.recipient}
      onChange={preview.setRecipient}
    />
  );
}
