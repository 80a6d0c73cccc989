import { Divider, type TablePaginationProps } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import {
  Link,
  ListBase,
  type ListBaseProps,
  type ListControllerProps,
  ListPaginationContext,
  type ListPaginationContextValue,
  Pagination,
  type RaRecord,
  useListContext,
  useListPaginationContext,
} from 'react-admin';
import { ApiError } from '../api/api-error.ts';
import { formatNumber } from '../components/format.ts';
import { type EmptyProps, EmptyState, Loaded } from '../components/States.tsx';

/** The settings that all our lists share, around those of one list. */
export function listSettings<T extends RaRecord>(
  props: ListControllerProps<T>,
): ListControllerProps<T> {
  return {
    perPage: 25,
    // The address alone holds the filters, so a menu entry always opens the whole list.
    storeKey: false,
    // The screen around the list has checked who may see it.
    disableAuthentication: true,
    ...props,
    // A failure is shown in place of the rows, and needs no notification as well.
    queryOptions: { onError: () => undefined, ...props.queryOptions },
  };
}

/** A list that the server filters, sorts and pages. Its filters, sort and page are in the address. */
export function PagedList<T extends RaRecord>(props: ListBaseProps<T>): ReactElement {
  return <ListBase<T> {...props} {...listSettings(props)} />;
}

const RANGE: Pick<TablePaginationProps, 'labelDisplayedRows' | 'slotProps'> = {
  labelDisplayedRows: ({ from, to, count }) =>
    `${formatNumber(from)}–${formatNumber(to)} of ${formatNumber(count)}`,
  slotProps: { displayedRows: { 'aria-live': 'polite' } },
};

/** Shows nothing when all fits on one page. */
export function ListPagination(): ReactNode {
  const { total = 0, perPage } = useListPaginationContext();
  if (total <= perPage) return null;
  return <Pagination {...RANGE} rowsPerPageOptions={[]} sx={{ display: 'block', border: 0 }} />;
}

type Paging = Pick<ListPaginationContextValue, 'page' | 'perPage' | 'setPage'> & { total: number };

/** The same pagination, for rows that are not a react-admin list. */
export function RowsPagination(paging: Paging): ReactElement {
  const hasNextPage = paging.page * paging.perPage < paging.total;
  return (
    <ListPaginationContext value={{ ...paging, hasNextPage } as ListPaginationContextValue}>
      <ListPagination />
    </ListPaginationContext>
  );
}

export interface EmptyStates {
  /** The title of an `EmptyState`, all its props, or an element of the list's own. */
  empty: string | EmptyProps | ReactElement | null;
  /** In place of `empty` while a filter is set. */
  noMatch?: EmptyStates['empty'];
}

function emptyState(notice: EmptyStates['empty']): ReactNode {
  if (typeof notice === 'string') return <EmptyState title={notice} />;
  return notice && 'title' in notice ? <EmptyState {...notice} /> : notice;
}

interface Props<T> extends EmptyStates {
  /** Draws a line above the pagination, for rows that run to the edges of a panel. */
  divided?: boolean;
  children: (records: T[]) => ReactNode;
}

/** A list's records and pagination, or that it is loading, has failed or is empty. */
export function ListContent<T extends RaRecord>(props: Props<T>): ReactElement {
  const { empty, noMatch = empty, divided, children } = props;
  const list = useListContext<T>();
  const isFiltered = Object.keys(list.filterValues).length > 0;
  if (list.error instanceof ApiError && list.error.status === 400) {
    const reset = <Link to={location.pathname}>Show the whole list</Link>;
    return (
      <EmptyState title="This list cannot be filtered or sorted in that way" description={reset} />
    );
  }
  return (
    <Loaded query={list}>
      {(records) => {
        if (records.length === 0) return emptyState(isFiltered ? noMatch : empty);
        return (
          <>
            {children(records)}
            {divided && (list.total ?? 0) > list.perPage && <Divider />}
            <ListPagination />
          </>
        );
      }}
    </Loaded>
  );
}
