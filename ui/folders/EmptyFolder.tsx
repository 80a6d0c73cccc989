import FolderOpenOutlined from '@mui/icons-material/FolderOpenOutlined';
import { Card, Link } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { Link as RouterLink } from 'react-router';
import { type ResourceType, resourceType } from '../../contracts/grants.ts';
import { formatCount } from '../components/format.ts';
import { EmptyState } from '../components/States.tsx';
import { useFiling } from './filing-context.ts';
import { FolderLink } from './FolderLink.tsx';
import { EVERY_FOLDER, folderAddress, ITEM_NOUNS } from './items.ts';
import { useItemCount } from './useBrowsing.ts';

const LINE = { display: 'block', mt: 0.5 };

function OtherKind({ type, folderId }: { type: ResourceType; folderId: string }): ReactNode {
  const { count } = useItemCount(type, { folderId });
  if (!count) return null;
  return (
    <Link component={RouterLink} to={folderAddress(type, folderId)} sx={LINE}>
      It holds {formatCount(count, ITEM_NOUNS[type])}
    </Link>
  );
}

/** Says where to look when the open folder has nothing for this screen. Elsewhere, shows `otherwise`. */
export function EmptyFolder({ otherwise }: { otherwise: ReactElement }): ReactElement {
  const { type, tree, folder, isSearching, totalCount } = useFiling();
  if (!folder || isSearching) return otherwise;
  const noun = ITEM_NOUNS[type];
  const hasFolders = tree.children.has(folder.id);
  const description = (
    <>
      {hasFolders && 'There may be some in the folders that it holds.'}
      {resourceType.options
        .filter((other) => other !== type)
        .map((other) => (
          <OtherKind key={other} type={other} folderId={folder.id} />
        ))}
      {totalCount > 0 && (
        <FolderLink folderId={EVERY_FOLDER} sx={LINE}>
          Show the {formatCount(totalCount, noun)} elsewhere
        </FolderLink>
      )}
    </>
  );
  return (
    <Card>
      <EmptyState
        icon={<FolderOpenOutlined />}
        title={`No ${noun}s ${hasFolders ? 'directly ' : ''}in this folder`}
        description={description}
      />
    </Card>
  );
}
