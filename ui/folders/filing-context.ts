import { createContext, useContext } from 'react';
import type { Folder } from '../../contracts/folders.ts';
import type { ShareProps } from '../grants/ShareDialog.tsx';
import type { Filed, Items } from './items.ts';
import type { Browsing } from './useBrowsing.ts';

export type Shared = Omit<ShareProps, 'onClose'>;

export function sharedFolder({ id, path }: Folder): Shared {
  return { target: { resourceType: 'folder', resourceId: id }, name: path };
}

/** What the cards and the folder bar of a `FiledList` know, and can ask of it. */
export interface Filing extends Browsing {
  /** By id. It outlasts a change of page or search. */
  selected: ReadonlyMap<string, Filed>;
  select: (records: Filed[]) => void;
  /** Whether the cards have checkboxes. */
  isSelectable: boolean;
  move: (items: Items) => void;
  share: (shared: Shared) => void;
}

export const FilingContext = createContext<Filing | null>(null);

export function useFiling(): Filing {
  const filing = useContext(FilingContext);
  if (!filing) throw new Error('useFiling is for the parts of a FiledList');
  return filing;
}
