import type { ReactElement } from 'react';
import { FilterBar, SearchFilter } from '../../lists/filters.tsx';
import { AuditPanel, NEWEST_FIRST } from '../AuditPanel.tsx';
import { FilterCard } from '../filters/FilterCard.tsx';
import { SubjectPicker } from '../filters/SubjectPicker.tsx';
import { PeriodFields } from '../filters/TimeFields.tsx';
import { useFilters } from '../filters/useFilters.ts';
import { ChangesTable } from './ChangesTable.tsx';

export function ChangesView(): ReactElement {
  const { get, bind, resource, personId, period } = useFilters();
  return (
    <>
      <FilterCard>
        <SubjectPicker label="Resource" among="resources" {...bind('resource')} />
        <SubjectPicker label="Person" among="people" {...bind('person')} />
        <PeriodFields />
      </FilterCard>
      <AuditPanel
        title="Changes in access"
        subtitle="Everything gained, changed or lost, even if it was undone within the period"
        resource="audit/access-changes"
        query={period}
        filter={{ ...resource, userId: personId, q: get('q') }}
        sort={NEWEST_FIRST}
        filters={
          <FilterBar>
            <SearchFilter label="Search changes" />
          </FilterBar>
        }
      >
        <ChangesTable />
      </AuditPanel>
    </>
  );
}
