import type { ReactElement } from 'react';
import type { AuditSubject } from '../../../contracts/audit.ts';
import type { Column } from '../../components/DataTable.tsx';
import { FilterSelect, SearchField } from '../../components/Filters.tsx';
import { choicesOf } from '../../components/Options.tsx';
import { PagedTable } from '../../components/PagedTable.tsx';
import { EmptyState } from '../../components/States.tsx';
import { StatusChip } from '../../components/StatusChip.tsx';
import { useFilters } from '../filters/useFilters.ts';
import { SubjectLink } from '../SubjectLink.tsx';
import { SUBJECT_LABELS } from '../subjects.ts';
import { useAuditList } from '../useAuditList.ts';
import { ViewPanel } from '../ViewPanel.tsx';

const TITLE = 'Users, reports and uploads';

const COLUMNS: Column<AuditSubject>[] = [
  {
    label: 'Name',
    render: ({ type, id, name }) => (
      <SubjectLink type={type} id={id}>
        {name}
      </SubjectLink>
    ),
  },
  { label: 'Type', render: ({ type }) => SUBJECT_LABELS[type] },
  {
    label: 'Today',
    render: ({ deleted }) => (deleted ? <StatusChip status="deleted" tone="error" /> : 'Exists'),
  },
];

export function SubjectsView(): ReactElement {
  const { get, bind } = useFilters();
  const list = useAuditList<AuditSubject>('subjects', {
    filter: { q: get('q'), type: get('type') },
  });
  const filters = (
    <>
      <SearchField label="Search by name" {...bind('q')} />
      <FilterSelect
        label="Type"
        all="All Types"
        choices={choicesOf(SUBJECT_LABELS)}
        {...bind('type')}
      />
    </>
  );
  return (
    <ViewPanel
      title={TITLE}
      subtitle="Choose one to see its history. Deleted ones are here too."
      list={list}
      filters={filters}
    >
      <PagedTable
        label={TITLE}
        list={list}
        columns={COLUMNS}
        empty={<EmptyState title="Nothing matches" />}
      />
    </ViewPanel>
  );
}
