import type { ReactElement } from 'react';
import { SelectFilter } from '../../lists/filters.tsx';
import { AuditPanel } from '../AuditPanel.tsx';
import { FilterCard } from '../filters/FilterCard.tsx';
import { useFilters } from '../filters/useFilters.ts';
import { accessFilterOf, subjectOf } from '../subjects.ts';
import { EventFeed } from './EventFeed.tsx';
import { KIND_LABELS, typesOf } from './kinds.ts';

export function ActivityView(): ReactElement {
  const { get, resource, personId, period } = useFilters();
  const filter = {
    ...resource,
    ...period,
    actorId: personId,
    ...accessFilterOf(subjectOf(get('about'))),
    type: typesOf(get('kind')),
  };
  return (
    <>
      <FilterCard pickers={{ person: 'Done by', about: 'About', resource: 'Resource' }} />
      <AuditPanel
        title="Activity"
        subtitle="Newest first"
        resource="audit/events"
        filter={filter}
        search="Search activity"
        filters={<SelectFilter source="kind" label="Type" all="All Types" labels={KIND_LABELS} />}
        fixedColumns
      >
        <EventFeed empty="No activity matches" />
      </AuditPanel>
    </>
  );
}
