import type { ReactElement } from 'react';
import { FilterCard } from '../filters/FilterCard.tsx';
import { SubjectPicker } from '../filters/SubjectPicker.tsx';
import { MomentFields } from '../filters/TimeFields.tsx';
import { useFilters } from '../filters/useFilters.ts';
import { AccessPanel } from './AccessPanel.tsx';
import { AroundThen } from './AroundThen.tsx';
import { Timeline } from './Timeline.tsx';

/** Who could do what at an instant, who allowed it, and what they did with it. */
export function AccessView(): ReactElement {
  const { bind, resource, personId } = useFilters();
  const isFocused = Boolean(resource.resourceId ?? personId);
  return (
    <>
      <FilterCard>
        <SubjectPicker label="Resource" among="resources" {...bind('resource')} />
        <SubjectPicker label="Person" among="people" {...bind('person')} />
        <MomentFields />
      </FilterCard>
      <Timeline />
      <AccessPanel isFocused={isFocused} />
      {isFocused && <AroundThen />}
    </>
  );
}
