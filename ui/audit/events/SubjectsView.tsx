import type { ReactElement } from 'react';
import { DataTable } from 'react-admin';
import type { AuditSubject } from '../../../contracts/audit.ts';
import { EmptyState } from '../../components/States.tsx';
import { StatusChip } from '../../components/StatusChip.tsx';
import { FilterBar, SearchFilter, SelectFilter } from '../../lists/filters.tsx';
import { ListTable } from '../../lists/tables.tsx';
import { AuditPanel } from '../AuditPanel.tsx';
import { useFilters } from '../filters/useFilters.ts';
import { SubjectLink } from '../SubjectLink.tsx';
import { BY_NAME, SUBJECT_LABELS } from '../subjects.ts';

const TITLE = 'Users, reports and uploads';

const Col = DataTable.Col<AuditSubject>;

export function SubjectsView(): ReactElement {
  const { get } = useFilters();
  const filters = (
    <FilterBar fixedColumns>
      <SearchFilter label="Search by name" />
      <SelectFilter source="type" label="Type" all="All Types" labels={SUBJECT_LABELS} />
    </FilterBar>
  );
  return (
    <AuditPanel
      title={TITLE}
      subtitle="Choose one to see its history. Deleted ones are here too."
      resource="audit/subjects"
      filter={{ q: get('q'), type: get('type') }}
      sort={BY_NAME}
      filters={filters}
    >
      <ListTable label={TITLE} empty={<EmptyState title="Nothing matches" />}>
        <Col
          label="Name"
          source="name"
          render={({ type, id, name }) => (
            <SubjectLink type={type} id={id}>
              {name}
            </SubjectLink>
          )}
        />
        <Col label="Type" source="type" render={({ type }) => SUBJECT_LABELS[type]} />
        <Col
          label="Today"
          render={({ deleted }) =>
            deleted ? <StatusChip status="deleted" tone="error" /> : 'Exists'
          }
        />
      </ListTable>
    </AuditPanel>
  );
}
