import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { useDataProvider } from 'react-admin';
import { useNavigate, useSearchParams } from 'react-router';
import type { Folder } from '../../contracts/folders.ts';
import type { ResourceType } from '../../contracts/grants.ts';
import { LIVE_REFRESH_MS } from '../api/hooks.ts';
import { allRecords } from '../lists/all-records.ts';
import { EVERY_FOLDER, folderAddress } from './items.ts';
import { NO_FOLDERS, type Tree, treeOf } from './tree.ts';

/** `isLive` is for the screen that shows the folders. Its parts make do with what it has loaded. */
export function useFolderQuery(isLive = false): UseQueryResult<Tree> {
  const dataProvider = useDataProvider();
  return useQuery({
    queryKey: ['folder-tree'],
    queryFn: () => allRecords<Folder>(dataProvider, 'folders'),
    select: treeOf,
    ...(isLive ? { refetchInterval: LIVE_REFRESH_MS } : { staleTime: LIVE_REFRESH_MS }),
    retryOnMount: isLive,
  });
}

/** Has no folders until they have loaded. */
export function useFolderTree(): Tree {
  return useFolderQuery().data ?? NO_FOLDERS;
}

/** What the address gives as the folder, which may be none that exists. */
export function useAskedFolder(): string | null {
  const [search] = useSearchParams();
  return search.get('folder') || null;
}

/** Nothing at the top level, and where the address names no folder that the user may see. */
export function useCurrentFolder(): Folder | undefined {
  const asked = useAskedFolder();
  return useFolderTree().byId.get(asked ?? '');
}

/** Turns the screen to the folder of something new, which would otherwise be out of sight. */
export function useFollowInto(type: ResourceType): (folderId: string | null) => void {
  const asked = useAskedFolder();
  const navigate = useNavigate();
  return (folderId) => {
    if (asked === folderId || asked === EVERY_FOLDER) return;
    void navigate(folderAddress(type, folderId), { state: { keepsInput: true } });
  };
}
