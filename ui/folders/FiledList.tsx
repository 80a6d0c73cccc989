import { type ReactElement, type ReactNode, Suspense, useEffect, useState } from 'react';
import { ListContextProvider, type ListControllerProps, useEvent } from 'react-admin';
import type { ResourceType } from '../../contracts/grants.ts';
import { refreshAll } from '../api/query-client.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { onDemand } from '../components/onDemand.tsx';
import { Problem } from '../components/States.tsx';
import type { ShareProps } from '../grants/ShareDialog.tsx';
import { FilingContext, type Shared } from './filing-context.ts';
import { FolderBar } from './FolderBar.tsx';
import { useOpenedFolder } from './FolderLink.tsx';
import type { Filed, Items } from './items.ts';
import { MoveDialog, type Moved } from './MoveDialog.tsx';
import { MoveOutcome } from './MoveOutcome.tsx';
import { SelectionBar } from './SelectionBar.tsx';
import { useBrowsing } from './useBrowsing.ts';
import { useAskedFolder } from './useFolders.ts';

const ShareDialog = onDemand<ShareProps>(async () => {
  const loaded = await import('../grants/ShareDialog.tsx');
  return { default: loaded.ShareDialog };
});

interface Props extends ListControllerProps<Filed> {
  type: ResourceType;
  /** Stands above the folders. */
  filters: ReactNode;
  /** The cards. */
  children: ReactNode;
}

/** A list of reports or uploads that is browsed by folder, and whose items can be moved and shared. */
export function FiledList({ type, filters, children, ...settings }: Props): ReactElement {
  const { browsing, list, folderError } = useBrowsing(type, settings);
  const { may } = useCurrentUser();
  const [selected, setSelected] = useState<ReadonlyMap<string, Filed>>(new Map());
  const [moving, move] = useState<Items>();
  const [moved, setMoved] = useState<Moved>();
  const [shared, share] = useState<Shared>();

  const asked = useAskedFolder();
  const [lastAsked, setLastAsked] = useState(asked);
  if (asked !== lastAsked) {
    setLastAsked(asked);
    setSelected(new Map());
    setMoved(undefined);
  }

  // A folder's link ends a search by leaving it out of the address. This list keeps its own.
  const opened = useOpenedFolder();
  const endSearch = useEvent(() => list.setFilters({}));
  useEffect(() => {
    if (opened && settings.disableSyncWithLocation) endSearch();
  }, [opened, settings.disableSyncWithLocation, endSearch]);

  function select(records: Filed[]): void {
    setSelected(new Map(records.map((record) => [record.id, record])));
  }
  function onMoved(outcome: Moved): void {
    const movedIds = new Set(moving?.records.map(({ id }) => id));
    select([...selected.values()].filter(({ id }) => !movedIds.has(id)));
    setMoved(outcome);
  }

  const hasFolders = browsing.tree.all.length > 0;
  const isSelectable =
    may('manageFolders') && (hasFolders || browsing.isSearching || selected.size > 0);
  return (
    <ListContextProvider value={list}>
      <FilingContext value={{ ...browsing, selected, select, isSelectable, move, share }}>
        <div>
          {filters}
          {folderError && (
            <Problem severity="warning" remedy="Retry" onRemedy={refreshAll} sx={{ mb: 2 }}>
              The folders could not be loaded, so the list holds what is in all of them.
            </Problem>
          )}
          <FolderBar />
          {moved && !moving && <MoveOutcome moved={moved} onClose={() => setMoved(undefined)} />}
          {isSelectable && <SelectionBar />}
          {children}
        </div>
        {moving && <MoveDialog items={moving} onMoved={onMoved} onClose={() => move(undefined)} />}
        <Suspense>
          {shared && <ShareDialog {...shared} onClose={() => share(undefined)} />}
        </Suspense>
      </FilingContext>
    </ListContextProvider>
  );
}
