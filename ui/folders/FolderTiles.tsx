import FolderOutlined from '@mui/icons-material/FolderOutlined';
import { Box, Button, Stack, Typography } from '@mui/material';
import { type ReactNode, useState } from 'react';
import type { Folder } from '../../contracts/folders.ts';
import { formatNumber } from '../components/format.ts';
import { FolderLink } from './FolderLink.tsx';
import { shortPath } from './tree.ts';

const SHOWN_AT_FIRST = 12;
const SHOWN_PER_CLICK = 96;

const GRID = {
  m: 0,
  p: 0,
  listStyle: 'none',
  display: 'grid',
  gap: 1,
  gridTemplateColumns: {
    xs: 'repeat(2, minmax(0, 1fr))',
    sm: 'repeat(auto-fill, minmax(220px, 1fr))',
  },
};
const TILE = {
  display: 'flex',
  alignItems: 'center',
  gap: 1,
  height: '100%',
  px: 1.5,
  py: 1.25,
  border: 1,
  borderColor: 'divider',
  borderRadius: '10px',
  color: 'text.primary',
  bgcolor: 'background.paper',
  '&:hover': { borderColor: 'primary.main' },
};
const TWO_LINES = {
  overflowWrap: 'anywhere',
  overflow: 'hidden',
  display: '-webkit-box',
  WebkitBoxOrient: 'vertical',
  WebkitLineClamp: 2,
};

export function FolderTiles(props: { folders: Folder[]; withPaths: boolean }): ReactNode {
  const { folders, withPaths } = props;
  const [limit, setLimit] = useState(SHOWN_AT_FIRST);
  if (folders.length === 0) return null;
  return (
    <>
      <Box component="ul" aria-label="Folders" sx={GRID}>
        {folders.slice(0, limit).map((folder) => (
          <li key={folder.id}>
            <FolderLink folderId={folder.id} title={folder.path} underline="none" sx={TILE}>
              <FolderOutlined sx={{ fontSize: 20, color: 'text.secondary' }} />
              <Box component="span" sx={TWO_LINES}>
                {withPaths ? shortPath(folder) : folder.name}
              </Box>
            </FolderLink>
          </li>
        ))}
      </Box>
      {folders.length > limit && (
        <Stack direction="row">
          <Button size="small" variant="outlined" onClick={() => setLimit(limit + SHOWN_PER_CLICK)}>
            More Folders
          </Button>
          <Typography variant="body2" color="textSecondary">
            {formatNumber(limit)} of {formatNumber(folders.length)} shown. The search finds folders
            too.
          </Typography>
        </Stack>
      )}
    </>
  );
}
