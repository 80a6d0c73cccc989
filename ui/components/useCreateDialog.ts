import { useSearchParams } from 'react-router';

/** Whether a page's create dialog is open. That is `?create=1`, so other pages can link to it. */
export function useCreateDialog(): { isOpen: boolean; open: () => void; close: () => void } {
  const [search, setSearch] = useSearchParams();
  const set = (isOpen: boolean): void => {
    const next = new URLSearchParams(search);
    if (isOpen) next.set('create', '1');
    else next.delete('create');
    setSearch(next, { replace: true });
  };
  return { isOpen: search.has('create'), open: () => set(true), close: () => set(false) };
}
