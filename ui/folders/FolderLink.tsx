import { Link, type LinkProps } from '@mui/material';
import type { ReactElement } from 'react';
import { Link as RouterLink, useLocation, useSearchParams } from 'react-router';

/** What a folder's link keeps of the address. The search and the page start afresh. */
const KEPT = ['sort', 'order'];

/** Opens a folder on this screen. `null` is the top level. */
export function FolderLink(props: LinkProps<'a'> & { folderId: string | null }): ReactElement {
  const { folderId, ...link } = props;
  const [current] = useSearchParams();
  const search = new URLSearchParams([...current].filter(([name]) => KEPT.includes(name)));
  if (folderId !== null) search.set('folder', folderId);
  return (
    <Link
      {...link}
      component={RouterLink}
      to={{ search: search.toString() }}
      state={{ opensFolder: true }}
    />
  );
}

/** Has a new value each time that a folder's link is followed. */
export function useOpenedFolder(): string | undefined {
  const { key, state } = useLocation();
  return state?.opensFolder ? key : undefined;
}
