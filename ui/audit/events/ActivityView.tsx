import type { ReactElement } from 'react';
import type { AuditEvent } from '../../../contracts/audit.ts';
import { FilterSelect, SearchField } from '../../components/Filters.tsx';
import { FilterCard } from '../filters/FilterCard.tsx';
import { SubjectPicker } from '../filters/SubjectPicker.tsx';
import { PeriodFields } from '../filters/TimeFields.tsx';
import { useFilters } from '../filters/useFilters.ts';
import { subjectOf } from '../subjects.ts';
import { useAuditList } from '../useAuditList.ts';
import { ViewPanel } from '../ViewPanel.tsx';
import { EventFeed } from './EventFeed.tsx';
import { KIND_CHOICES, typesOf } from './kinds.ts';

export function ActivityView(): ReactElement {
  const { get, bind, resource, personId, period } = useFilters();
  const list = useAuditList<AuditEvent>('events', {
    filter: {
      ...resource,
      ...period,
      actorId: personId,
      userId: subjectOf(get('about'))?.id,
      type: typesOf(get('kind')),
      q: get('q'),
    },
  });
  const filters = (
    <>
      <SearchField label="Search activity" {...bind('q')} />
      <FilterSelect label="Type" all="All Types" choices={KIND_CHOICES} {...bind('kind')} />
    </>
  );
  return (
    <>
      <FilterCard>
        <SubjectPicker label="Done by" among="people" {...bind('person')} />
        <SubjectPicker label="About" among="people" {...bind('about')} />
        <SubjectPicker label="Resource" among="resources" {...bind('resource')} />
        <PeriodFields />
      </FilterCard>
      <ViewPanel title="Activity" subtitle="Newest first" list={list} filters={filters}>
        <EventFeed list={list} empty="No activity matches" />
      </ViewPanel>
    </>
  );
}
