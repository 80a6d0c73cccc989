import { Alert, Button, Stack } from '@mui/material';
import { type ReactElement, useEffect, useRef } from 'react';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { formatCount } from '../components/format.ts';
import { sharedFolder, useFiling } from './filing-context.ts';
import { FolderLink } from './FolderLink.tsx';
import { ITEM_NOUNS } from './items.ts';
import type { Moved } from './MoveDialog.tsx';

/** Tells where things went, and offers what usually comes next. */
export function MoveOutcome(props: { moved: Moved; onClose: () => void }): ReactElement {
  const { type, count, folder } = props.moved;
  const { share } = useFiling();
  const { may } = useCurrentUser();
  // The button that opened the dialog may have left with its card.
  const alert = useRef<HTMLDivElement>(null);
  useEffect(() => alert.current?.focus(), []);
  return (
    <Alert
      ref={alert}
      tabIndex={-1}
      severity="success"
      onClose={props.onClose}
      sx={{ mb: 1.5, alignItems: 'center', scrollMargin: 80 }}
    >
      <Stack direction="row" sx={{ columnGap: 2 }}>
        <span>
          Moved {formatCount(count, ITEM_NOUNS[type])} to{' '}
          <FolderLink folderId={folder?.id ?? null} color="inherit" underline="always">
            {folder?.path ?? 'the top level'}
          </FolderLink>
          .
        </span>
        {folder && may('manageGrants') && (
          <Button size="small" variant="outlined" onClick={() => share(sharedFolder(folder))}>
            Share Folder
          </Button>
        )}
      </Stack>
    </Alert>
  );
}
