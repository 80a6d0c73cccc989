// Which reports or uploads a screen lists, given the folder in its address.
import { useState } from 'react';
import {
  type ListControllerProps,
  type ListControllerResult,
  useGetList,
  useListController,
} from 'react-admin';
import type { Folder } from '../../contracts/folders.ts';
import type { ResourceType } from '../../contracts/grants.ts';
import { LIVE_REFRESH_MS } from '../api/hooks.ts';
import { listSettings } from '../lists/PagedList.tsx';
import { EVERY_FOLDER, type Filed, ITEM_RESOURCES } from './items.ts';
import { NO_FOLDERS, type Tree } from './tree.ts';
import { useAskedFolder, useFolderQuery } from './useFolders.ts';

export interface Browsing {
  type: ResourceType;
  tree: Tree;
  /** The folder that is open. None at the top level. */
  folder: Folder | undefined;
  /** The address names a folder that is gone, or that this person may not see. */
  isMissing: boolean;
  isSearching: boolean;
  /** The list holds what is in any folder, and not only what is in the open one. */
  showsAll: boolean;
  /** How many there are in all folders and at the top level together. */
  totalCount: number;
}

/** How many of a type the user may see in one folder, or anywhere if `folderId` is left out. */
export function useItemCount(
  type: ResourceType,
  filter: { folderId?: string | null },
  enabled = true,
): { count: number | undefined; isLoading: boolean } {
  const { total, isFetched } = useGetList(
    ITEM_RESOURCES[type],
    { filter, sort: { field: 'createdAt', order: 'ASC' }, pagination: { page: 1, perPage: 1 } },
    { enabled, refetchInterval: LIVE_REFRESH_MS, onError: () => undefined },
  );
  return { count: total, isLoading: enabled && !isFetched };
}

/** A link may bring a filter of its own, such as an owner. That too looks in every folder. */
function isSearch(filter: object): boolean {
  return Object.keys(filter).some((name) => name !== 'isActive');
}

export function useBrowsing(
  type: ResourceType,
  settings: ListControllerProps<Filed>,
): { browsing: Browsing; list: ListControllerResult<Filed>; folderError: Error | null } {
  const asked = useAskedFolder();
  const folders = useFolderQuery(true);
  const tree = folders.data ?? NO_FOLDERS;
  const folder = tree.byId.get(asked ?? '');
  const hasFolders = tree.all.length > 0;
  const everywhere = useItemCount(type, {}, hasFolders);
  const atTop = useItemCount(type, { folderId: null }, hasFolders && asked === null);

  // With nothing of its own, the top level shows everything, so that nobody starts at an empty page.
  const showsTopLevel = hasFolders && asked === null && Boolean(atTop.count);
  const [isSearching, setSearching] = useState(false);
  const showsAll = isSearching || !(folder || showsTopLevel);
  const filter = showsAll ? {} : { folderId: folder?.id ?? null };

  // The cards stay up while a search or the next page loads, but not under another folder's name.
  const [loadedIn, setLoadedIn] = useState(asked);
  const list = useListController<Filed>(
    listSettings({
      ...settings,
      resource: ITEM_RESOURCES[type],
      filter,
      queryOptions: {
        ...settings.queryOptions,
        enabled: folders.isFetched && !atTop.isLoading,
        ...(loadedIn !== asked && { placeholderData: undefined }),
      },
    }),
  );
  if (loadedIn !== asked && !list.isPending) setLoadedIn(asked);
  if (isSearch(list.filterValues) !== isSearching) setSearching(!isSearching);

  // A folder that was just made is unknown until the tree has loaded again.
  const isUnknown = asked !== null && asked !== EVERY_FOLDER && !folder;
  const [missing, setMissing] = useState<string>();
  if (isUnknown && folders.data && !folders.isFetching && missing !== asked) setMissing(asked);

  const isMissing = isUnknown && missing === asked;
  const totalCount = everywhere.count ?? 0;
  return {
    list,
    browsing: { type, tree, folder, isMissing, isSearching, showsAll, totalCount },
    folderError: folders.data ? null : folders.error,
  };
}
