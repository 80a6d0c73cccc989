import { type ReactElement, type ReactNode, useEffect, useRef } from 'react';
import {
  BulkActionsToolbar,
  DataTable,
  type RaRecord,
  ResourceContextProvider,
  useFieldValue,
  useListContext,
} from 'react-admin';
import { formatDateTime } from '../components/format.ts';
import { type EmptyStates, ListContent } from './PagedList.tsx';
import { TickedBar } from './TickedBar.tsx';

interface TableProps {
  label: string;
  /** `DataTable.Col` elements. Give one a `source` only if the server can sort by it. */
  children: ReactNode;
}

/** The table takes the focus so that the keyboard can scroll it on a narrow screen. */
const TABLE = { rowClick: false, tabIndex: 0 } as const;

/** The props of a column of numbers. */
export const FIGURE = { align: 'right', className: 'nowrap' } as const;

interface ListTableProps<T> extends TableProps, EmptyStates {
  /** The buttons that act on the selected rows. Without them, rows cannot be selected. */
  bulkActions?: (selected: T[]) => ReactNode;
  isRowSelectable?: (record: T) => boolean;
  /** Ticks survive a search and paging. The action must then show its rows before it acts. */
  keepsTicks?: boolean;
}

/** The table of the `PagedList` around it. */
export function ListTable<T extends RaRecord>(props: ListTableProps<T>): ReactElement {
  const { label, empty, noMatch, bulkActions, isRowSelectable, keepsTicks, children } = props;
  const { data = [], selectedIds, onSelect } = useListContext<T>();
  const kept = useRef<T[]>([]);
  const known = new Map([...kept.current, ...data].map((record) => [record.id, record]));
  const selected = [...known.values()].filter(({ id }) => selectedIds.includes(id));
  // A bulk action must never reach a row that the person cannot see.
  useEffect(() => {
    if (keepsTicks) kept.current = selected;
    if (selected.length < selectedIds.length) onSelect(selected.map(({ id }) => id));
  });

  const toolbar = bulkActions && !keepsTicks && (
    <BulkActionsToolbar selectAllButton={false}>{bulkActions(selected)}</BulkActionsToolbar>
  );
  return (
    <>
      {bulkActions && keepsTicks && <TickedBar>{bulkActions(selected)}</TickedBar>}
      <ListContent divided empty={empty} noMatch={noMatch}>
        {() => (
          <DataTable<T>
            {...TABLE}
            aria-label={label}
            bulkActionButtons={bulkActions !== undefined}
            bulkActionsToolbar={toolbar}
            isRowSelectable={isRowSelectable}
          >
            {children}
          </DataTable>
        )}
      </ListContent>
    </>
  );
}

type PlainProps = TableProps & { rows: object[]; empty?: ReactNode };

/** A table of rows that are all at hand, in their given order. Its columns take `render`, not `source`. */
export function PlainTable({ label, rows, empty = null, children }: PlainProps): ReactElement {
  return (
    <ResourceContextProvider value={label}>
      <DataTable
        {...TABLE}
        aria-label={label}
        data={rows as RaRecord[]}
        total={rows.length}
        isPending={false}
        bulkActionButtons={false}
        empty={empty}
      >
        {children}
      </DataTable>
    </ResourceContextProvider>
  );
}

/** The `field` of a column whose `source` is an instant. Shows it in the reader's zone, or Never. */
export function InstantField({ source }: { source: string }): string {
  const instant: string | null = useFieldValue({ source });
  return instant ? formatDateTime(instant) : 'Never';
}
