import Divider from '@mui/material/Divider';
import type { ReactElement, ReactNode } from 'react';
import type { PagedList } from '../api/usePagedList.ts';
import { type Column, DataTable } from './DataTable.tsx';
import { Pager } from './Pager.tsx';
import { Loaded } from './States.tsx';

interface Props<T> {
  label: string;
  list: PagedList<T>;
  columns: Column<T>[];
  empty: ReactNode;
}

export function PagedTable<T extends object>(props: Props<T>): ReactElement {
  const { label, list, columns, empty } = props;
  return (
    <Loaded query={list}>
      {(rows) =>
        rows.length === 0 ? (
          empty
        ) : (
          <>
            <DataTable label={label} columns={columns} rows={rows} sorting={list} />
            {list.total > list.perPage && <Divider />}
            <Pager {...list} />
          </>
        )
      }
    </Loaded>
  );
}
