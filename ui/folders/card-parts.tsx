// What folders add to the card of a report or an upload.
import FolderOutlined from '@mui/icons-material/FolderOutlined';
import { Checkbox, Typography } from '@mui/material';
import type { ReactNode } from 'react';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import type { MenuEntry } from '../reports/CardMenu.tsx';
import { useFiling } from './filing-context.ts';
import { FolderLink } from './FolderLink.tsx';
import { type Filed, isOpen } from './items.ts';
import { shortPath } from './tree.ts';

export function SelectBox({ record }: { record: Filed }): ReactNode {
  const { isSelectable, selected, select } = useFiling();
  if (!isSelectable) return null;
  const others = [...selected.values()].filter(({ id }) => id !== record.id);
  return (
    <Checkbox
      aria-label={`Select ${record.name}`}
      checked={selected.has(record.id)}
      onChange={(_event, isTicked) => select(isTicked ? [...others, record] : others)}
      sx={{ p: 0.5, m: -0.5, mr: 0, mt: -0.375, borderRadius: 1 }}
    />
  );
}

/** Names the card's folder, unless that is the one which the list shows. */
export function FolderLine({ record, inRow }: { record: Filed; inRow?: boolean }): ReactNode {
  const { tree, showsAll } = useFiling();
  const folder = tree.byId.get(record.folderId ?? '');
  if (!showsAll || !folder) return null;
  return (
    <FolderLink
      folderId={folder.id}
      title={folder.path}
      variant="caption"
      sx={{
        display: 'flex',
        width: 'fit-content',
        gap: 0.5,
        maxWidth: '100%',
        pt: inRow ? 0 : 0.5,
      }}
    >
      <FolderOutlined titleAccess="In the folder" sx={{ fontSize: 15, mt: '1px' }} />
      <Typography component="span" variant="inherit" noWrap>
        {shortPath(folder)}
      </Typography>
    </FolderLink>
  );
}

/** Share and Move, for a card's menu. While the cards have no checkboxes, Select brings them. */
export function useFilingEntries(record: Filed): MenuEntry[] {
  const { type, isSelectable, select, move, share } = useFiling();
  const { may } = useCurrentUser();
  const target = { resourceType: type, resourceId: record.id };
  return [
    {
      label: 'Share',
      when: may('manageGrants'),
      onChoose: () => share({ target, name: record.name, isOpen: isOpen(record) }),
    },
    {
      label: 'Move',
      when: may('manageFolders'),
      onChoose: () => move({ type, records: [record] }),
    },
    {
      label: 'Select',
      when: may('manageFolders') && !isSelectable,
      onChoose: () => select([record]),
    },
  ];
}
