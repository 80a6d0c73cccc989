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
  const { get, set, zone, at = new Date().toISOString(), resource, personId } = useFilters();
  const span = Object.hasOwn(SPANS, get('span')) ? (get('span') as Span) : 'day';
  const period = periodAround(at, span, zone);
  const when = formatSpan(at, span, zone);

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
      <AuditPanel
        title="Runs and downloads"
        subtitle={when}
        {...SHORT_LIST}
        resource="audit/events"
        filter={{ ...resource, ...period, actorId: personId, type: USES }}
      >
        <EventFeed empty="Nothing was run or downloaded" />
      </AuditPanel>
      <AuditPanel
        title="Changes in access"
        subtitle={`Shows who held access for only part of ${when}`}
        {...SHORT_LIST}
        resource="audit/access-changes"
        query={{ ...period }}
        filter={{ ...resource, userId: personId }}
      >
        <ChangesTable />
      </AuditPanel>
    </>
  );
}

/** Who could do what at an instant, who allowed it, and what they did with it. */
export function AccessView(): ReactElement {
  const { resource, personId } = useFilters();
  const isFocused = Boolean(resource.resourceId ?? personId);
  return (
    <>
      <FilterCard asOf pickers={{ resource: 'Resource', person: 'Person' }} />
      <Timeline />
      <AccessPanel isFocused={isFocused} />
      {isFocused && <AroundThen />}
    </>
  );
}
