import Box from '@mui/material/Box';
import Link from '@mui/material/Link';
import Stack from '@mui/material/Stack';
import Typography from '@mui/material/Typography';
import { type ReactElement, useState } from 'react';
import { Link as RouterLink } from 'react-router';
import type { AuditEvent } from '../../../contracts/audit.ts';
import { withQuery } from '../../api/request.ts';
import { EmptyState } from '../../components/States.tsx';
import { StatusChip } from '../../components/StatusChip.tsx';
import { ListContent } from '../../lists/PagedList.tsx';
import { SubjectLink } from '../SubjectLink.tsx';
import { isSubjectType } from '../subjects.ts';
import { formatMoment, withMoments } from '../time.ts';
import { useZone, useZonedPath } from '../zone.ts';
import { FieldChanges } from './FieldChanges.tsx';
import { kindOf } from './kinds.ts';

const RUN_FIELDS = ['executionId', 'deliveryId', 'batchId'];

/** Leads from a download to what was in the file: its version, dates, row count and hash. */
function evidencePath({ changes }: AuditEvent): string | undefined {
  const run = changes.find(({ field }) => RUN_FIELDS.includes(field));
  return run && withQuery('/audit/evidence', { id: run.after });
}

interface Props {
  event: AuditEvent;
  /** In a subject's history, the changes are unfolded and no link leads back to it. */
  inHistory?: boolean;
}

function EventItem({ event, inHistory = false }: Props): ReactElement {
  const zone = useZone();
  const zoned = useZonedPath();
  const [unfolded, setUnfolded] = useState(inHistory);
  const { resourceType, resourceId, changes } = event;
  const evidence = evidencePath(event);
  const kind = kindOf(event.type);
  return (
    <Box
      component="li"
      sx={{
        display: 'grid',
        gridTemplateColumns: { xs: 'auto 1fr', md: '166px 128px 1fr' },
        alignItems: 'baseline',
        justifyItems: 'start',
        gap: '4px 12px',
        px: 2,
        py: 1.25,
        '& + &': { borderTop: 1, borderColor: 'divider' },
      }}
    >
      <Typography component="time" dateTime={event.at} variant="body2" color="textSecondary">
        {formatMoment(event.at, zone)}
      </Typography>
      <StatusChip status={event.type} label={kind.label} tone={kind.tone} />
      <Box
        sx={{ gridColumn: { xs: '1 / -1', md: 'auto' }, width: '100%', overflowWrap: 'anywhere' }}
      >
        <Typography variant="body2">{withMoments(event.summary, zone)}</Typography>
        <Stack
          direction="row"
          sx={{
            columnGap: 1.5,
            flexWrap: 'wrap',
            alignItems: 'center',
            typography: 'caption',
            color: 'text.secondary',
          }}
        >
          {!event.summary.includes(event.actor) && <span>By {event.actor}</span>}
          {event.reason && <span>Reason: {event.reason}</span>}
          {!inHistory && resourceId && isSubjectType(resourceType) && (
            <SubjectLink type={resourceType} id={resourceId}>
              History of {event.resourceName}
            </SubjectLink>
          )}
          {evidence && (
            <Link component={RouterLink} to={zoned(evidence)}>
              Evidence
            </Link>
          )}
          {changes.length > 0 && (
            <Link
              component="button"
              variant="caption"
              aria-expanded={unfolded}
              onClick={() => setUnfolded(!unfolded)}
            >
              {unfolded ? 'Hide details' : 'Show details'}
            </Link>
          )}
        </Stack>
        {unfolded && changes.length > 0 && <FieldChanges changes={changes} />}
      </Box>
    </Box>
  );
}

/** The events of the list around it. */
export function EventFeed(props: { empty: string; inHistory?: boolean }): ReactElement {
  return (
    <ListContent<AuditEvent> divided empty={<EmptyState title={props.empty} />}>
      {(events) => (
        <Box component="ol" sx={{ m: 0, p: 0, fontVariantNumeric: 'tabular-nums' }}>
          {events.map((event) => (
            <EventItem key={event.id} event={event} inHistory={props.inHistory} />
          ))}
        </Box>
      )}
    </ListContent>
  );
}
