import ChevronRight from '@mui/icons-material/ChevronRight';
import { Alert, Box, Breadcrumbs, Stack, Typography } from '@mui/material';
import { type ReactElement, type ReactNode, useEffect, useRef } from 'react';
import { useListContext } from 'react-admin';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { viewOf } from '../catalogue/views.ts';
import { formatCount } from '../components/format.ts';
import { useFiling } from './filing-context.ts';
import { FolderActions } from './FolderActions.tsx';
import { FolderLink, useOpenedFolder } from './FolderLink.tsx';
import { FolderTiles } from './FolderTiles.tsx';
import { EVERY_FOLDER, ITEM_NOUNS } from './items.ts';
import { foldersMatching, TOP_LEVEL, trailTo } from './tree.ts';
import { useAskedFolder } from './useFolders.ts';

const CRUMBS = {
  flex: '1 1 200px',
  minWidth: 0,
  '& li': { minWidth: 0, overflowWrap: 'anywhere' },
  '& .MuiBreadcrumbs-separator': { mx: 0.25 },
};

function Trail(): ReactElement {
  const { tree, folder, isSearching } = useFiling();
  const asked = useAskedFolder();
  const above = [{ id: null, name: TOP_LEVEL }, ...trailTo(tree, folder?.id ?? null)];
  const isEverywhere = isSearching || (asked !== null && !folder);
  const here = isEverywhere ? 'All Folders' : above.pop()?.name;

  // The link that was followed is gone, and would take the focus with it.
  const current = useRef<HTMLElement>(null);
  const opened = useOpenedFolder();
  useEffect(() => {
    if (opened) current.current?.focus();
  }, [opened]);

  return (
    <Breadcrumbs
      aria-label="Folder path"
      maxItems={Infinity}
      separator={<ChevronRight sx={{ fontSize: 18 }} />}
      sx={CRUMBS}
    >
      {(isEverywhere ? above.slice(0, 1) : above).map(({ id, name }) => (
        <FolderLink key={id ?? ''} folderId={id}>
          {name}
        </FolderLink>
      ))}
      <Box
        key="here"
        ref={current}
        tabIndex={-1}
        aria-current="page"
        sx={{ fontWeight: 600, color: 'text.primary', scrollMargin: 140 }}
      >
        {here}
      </Box>
    </Breadcrumbs>
  );
}

/** Says what the list below holds, or leaves out. */
function Scope(): ReactNode {
  const { type, folder, isSearching, showsAll, totalCount } = useFiling();
  const { total, filterValues } = useListContext();
  if (!total) return null;
  const noun = ITEM_NOUNS[type];
  const isFiltered = Object.keys(filterValues).length > 0;
  const leavesOut = !showsAll && (isFiltered || total < totalCount);
  if (!showsAll && !leavesOut) return null;
  const here = folder ? 'directly in this folder' : 'in no folder';
  return (
    <Typography variant="body2" color="textSecondary">
      {showsAll && `${isSearching ? 'Searching' : 'Showing'} the ${noun}s of all folders.`}
      {leavesOut && (
        <>
          Showing what is {here}.{' '}
          <FolderLink folderId={EVERY_FOLDER} underline="always">
            Show all {formatCount(totalCount, noun)}
          </FolderLink>
        </>
      )}
    </Typography>
  );
}

/** Where the list is, and the folders to go on to. Shows nothing while there are no folders, or in a view of them all. */
export function FolderBar(): ReactNode {
  const { tree, folder, isMissing, isSearching } = useFiling();
  const { filterValues } = useListContext();
  const { may } = useCurrentUser();
  const missing = isMissing && (
    <Alert severity="warning" sx={{ mb: 2 }}>
      The folder in this link no longer exists, or is not shared with you. The list holds everything
      that you may see.
    </Alert>
  );
  if (viewOf(filterValues) !== 'all') return null;
  if (tree.all.length === 0) return missing;

  const search = String(filterValues.q ?? '').trim();
  const found = search ? foldersMatching(tree.all, search, 'name') : [];
  const inside = tree.children.get(folder?.id ?? null) ?? [];
  return (
    <>
      {missing}
      <Stack spacing={1.5} useFlexGap sx={{ mb: 1.5 }}>
        <Stack direction="row" sx={{ minHeight: 30 }}>
          <Trail />
          {folder && !isSearching && may('manageFolders') && <FolderActions folder={folder} />}
        </Stack>
        <FolderTiles
          key={`${folder?.id}/${search}`}
          folders={isSearching ? found : inside}
          withPaths={isSearching}
        />
        <Scope />
      </Stack>
    </>
  );
}
