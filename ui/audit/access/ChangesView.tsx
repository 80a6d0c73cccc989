import type { ReactElement } from 'react';
import type { AccessChange } from '../../../contracts/audit.ts';
import { SearchField } from '../../components/Filters.tsx';
import { FilterCard } from '../filters/FilterCard.tsx';
import { SubjectPicker } from '../filters/SubjectPicker.tsx';
import { PeriodFields } from '../filters/TimeFields.tsx';
import { useFilters } from '../filters/useFilters.ts';
import { useAuditList } from '../useAuditList.ts';
import { ViewPanel } from '../ViewPanel.tsx';
import { ChangesTable } from './ChangesTable.tsx';

export function ChangesView(): ReactElement {
  const { get, bind, resource, personId, period } = useFilters();
  const list = useAuditList<AccessChange>('access-changes', {
    query: period,
    filter: { ...resource, userId: personId, q: get('q') },
  });
  return (
    <>
      <FilterCard>
        <SubjectPicker label="Resource" among="resources" {...bind('resource')} />
        <SubjectPicker label="Person" among="people" {...bind('person')} />
        <PeriodFields />
      </FilterCard>
      <ViewPanel
        title="Changes in access"
        subtitle="Everything gained, changed or lost, even if it was undone within the period"
        list={list}
        filters={<SearchField label="Search changes" {...bind('q')} />}
      >
        <ChangesTable list={list} />
      </ViewPanel>
    </>
  );
}
