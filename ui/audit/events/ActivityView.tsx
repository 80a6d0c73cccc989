import type { ReactElement } from 'react';
import { FilterBar, SearchFilter, SelectFilter } from '../../lists/filters.tsx';
import { AuditPanel, NEWEST_FIRST } from '../AuditPanel.tsx';
import { FilterCard, PeriodFields, SubjectPicker } from '../filters/inputs.tsx';
import { useFilters } from '../filters/useFilters.ts';
import { subjectOf } from '../subjects.ts';
import { EventFeed } from './EventFeed.tsx';
import { KIND_LABELS, typesOf } from './kinds.ts';

export function ActivityView(): ReactElement {
  const { get, resource, personId, period } = useFilters();
  const filter = {
    ...resource,
    ...period,
    actorId: personId,
    userId: subjectOf(get('about'))?.id,
    type: typesOf(get('kind')),
    q: get('q'),
  };
  const filters = (
    <FilterBar fixedColumns>
      <SearchFilter label="Search activity" />
      <SelectFilter source="kind" label="Type" all="All Types" labels={KIND_LABELS} />
    </FilterBar>
  );
  return (
    <>
      <FilterCard>
        <SubjectPicker label="Done by" name="person" />
        <SubjectPicker label="About" name="about" />
        <SubjectPicker label="Resource" name="resource" />
        <PeriodFields />
      </FilterCard>
      <AuditPanel
        title="Activity"
        subtitle="Newest first"
        resource="audit/events"
        filter={filter}
        sort={NEWEST_FIRST}
        filters={filters}
      >
        <EventFeed empty="No activity matches" />
      </AuditPanel>
    </>
  );
}
