import { type ReactElement, type ReactNode, useState } from 'react';
import { RowsPagination } from '../lists/PagedList.tsx';

interface Props<T> {
  items: T[];
  perPage: number;
  children: (shown: T[]) => ReactNode;
}

/** Shows items that are all at hand, a page at a time. */
export function Paged<T>({ items, perPage, children }: Props<T>): ReactElement {
  const [wanted, setPage] = useState(1);
  const page = Math.max(1, Math.min(wanted, Math.ceil(items.length / perPage)));
  return (
    <>
      {children(items.slice((page - 1) * perPage, page * perPage))}
      <RowsPagination {...{ page, perPage, setPage }} total={items.length} />
    </>
  );
}
