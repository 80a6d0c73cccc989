import { Stack, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { EventType } from '../../../contracts/events.ts';
import { Switcher } from '../../components/Switcher.tsx';
import { AuditPanel } from '../AuditPanel.tsx';
import { EventFeed } from '../events/EventFeed.tsx';
import { FilterCard } from '../filters/FilterCard.tsx';
import { useFilters } from '../filters/useFilters.ts';
import { formatSpan, periodAround, type Span } from '../time.ts';
import { AccessPanel } from './AccessPanel.tsx';
import { ChangesTable } from './ChangesView.tsx';
import { OtherAudiences } from './OtherAudiences.tsx';
import { Timeline } from './Timeline.tsx';

const SPANS: Record<Span, string> = { day: 'That day', month: 'That month', year: 'That year' };
const USES: EventType[] = [
  'FileDownloaded',
  'ExecutionStarted',
  'DeliveryFinished',
  'BatchStarted',
  'QueryPreviewed',
  'ActionRefused',
];
const SHORT_LIST = { perPage: 10, isSecond: true };

/** What an instant does not show: the use made of the access, and who held it for only a while. */
function AroundThen(): ReactElement {
  const {
    get,
    set,
    zone,
    at = new Date().toISOString(),
    resource,
    personId,
    accessFilter,
  } = useFilters();
  const span = Object.hasOwn(SPANS, get('span')) ? (get('span') as Span) : 'day';
  const period = periodAround(at, span, zone);
  const when = formatSpan(at, span, zone);
  // A run is recorded under its person and its report, and not under a group or a folder.
  const hasUses = !accessFilter.groupId && !accessFilter.folderId;

  return (
    <>
      <Stack direction="row" sx={{ mt: 1, justifyContent: 'space-between' }}>
        <Typography variant="h2">
          What happened {span === 'day' ? 'on' : 'in'} {when}
        </Typography>
        <Switcher
          label="Period"
          labels={SPANS}
          value={span}
          onChange={(next) => set({ span: next })}
        />
      </Stack>
      {hasUses && (
        <AuditPanel
          title="Runs and downloads"
          subtitle={when}
          {...SHORT_LIST}
          resource="audit/events"
          filter={{ ...resource, ...period, actorId: personId, type: USES }}
        >
          <EventFeed empty="Nothing was run or downloaded" />
        </AuditPanel>
      )}
      <AuditPanel
        title="Changes in access"
        subtitle={`Shows who held access for only part of ${when}`}
        {...SHORT_LIST}
        resource="audit/access-changes"
        query={{ ...period }}
        filter={accessFilter}
      >
        <ChangesTable />
      </AuditPanel>
    </>
  );
}

/** Who could do what at an instant, who allowed it, and what they did with it. */
export function AccessView(): ReactElement {
  const isFocused = Object.keys(useFilters().accessFilter).length > 0;
  return (
    <>
      <FilterCard asOf pickers={{ resource: 'Resource', person: 'Person' }} />
      <Timeline />
      <OtherAudiences />
      <AccessPanel isFocused={isFocused} />
      {isFocused && <AroundThen />}
    </>
  );
}
