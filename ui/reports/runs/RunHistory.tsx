import { Chip } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { type ListControllerProps, type RaRecord, useGetOne } from 'react-admin';
import { useSearchParams } from 'react-router';
import type { ReportKind } from '../../../contracts/reports.ts';
import { Panel } from '../../components/Panel.tsx';
import { EmptyState } from '../../components/States.tsx';
import { FilterBar, SearchFilter } from '../../lists/filters.tsx';
import { PagedList } from '../../lists/PagedList.tsx';
import { ListTable } from '../../lists/tables.tsx';
import { RESOURCES } from '../kinds.ts';
import { ReportsFrame } from '../ReportsFrame.tsx';

interface Props<Run extends RaRecord> extends ListControllerProps<Run> {
  kind: ReportKind;
  label: 'Executions' | 'Deliveries';
  filters: ReactNode;
  /** The table's columns. */
  children: ReactNode;
}

/** The runs of one kind of report. `?reportId=` narrows them to one report, which a chip names. */
export function RunHistory<Run extends RaRecord>(props: Props<Run>): ReactElement {
  const { kind, label, filters, children, ...list } = props;
  const noun = label.toLowerCase();
  const [search, setSearch] = useSearchParams();
  const reportId = search.get('reportId') ?? '';
  const report = useGetOne(RESOURCES[kind], { id: reportId }, { enabled: reportId !== '' }).data;
  const name: string = report?.name ?? 'One report';
  const clear = (): void =>
    setSearch([...search].filter(([key]) => key !== 'reportId' && key !== 'page'));
  return (
    <ReportsFrame kind={kind}>
      <PagedList {...list} filter={reportId ? { reportId } : {}}>
        <Panel>
          <FilterBar>
            <SearchFilter label={`Search ${noun}`} />
            {filters}
            {reportId && (
              <Chip
                label={name}
                aria-label={`${name}: remove this filter`}
                onClick={clear}
                onDelete={clear}
              />
            )}
          </FilterBar>
          <ListTable
            label={label}
            empty={<EmptyState title={`No ${noun} yet`} />}
            noMatch={<EmptyState title={`No ${noun} match`} />}
          >
            {children}
          </ListTable>
        </Panel>
      </PagedList>
    </ReportsFrame>
  );
}
