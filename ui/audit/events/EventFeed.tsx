import { Box, Link, Stack, Typography } from '@mui/material';
import { type ReactElement, type ReactNode, useState } from 'react';
import { useGetList } from 'react-admin';
import { Link as RouterLink } from 'react-router';
import type { Attributes } from '../../../contracts/attributes.ts';
import type { AuditEvent } from '../../../contracts/audit.ts';
import type { Section } from '../../../contracts/layout.ts';
import { DEFAULT_DATA_SOURCE } from '../../../contracts/reports.ts';
import { withQuery } from '../../api/request.ts';
import { Facts } from '../../components/Facts.tsx';
import { StatusChip } from '../../components/StatusChip.tsx';
import { TextDiff } from '../../components/TextDiff.tsx';
import { ListContent } from '../../lists/PagedList.tsx';
import { type ReportNames, sectionChanges } from '../../reports/versions/section-changes.ts';
import { NEWEST_FIRST } from '../AuditPanel.tsx';
import { SubjectLink } from '../cells.tsx';
import { isSubjectType } from '../subjects.ts';
import { formatMoment, withMoments } from '../time.ts';
import { useZone, useZonedPath } from '../zone.ts';
import { attributeChanges, fieldLabel, valueText } from './change-text.ts';
import { kindOf } from './kinds.ts';
import { useAuditedNames, useSubjectNames } from './useAuditedNames.ts';

type Change = AuditEvent['changes'][number];

/** The name comes from the audit trail, which an auditor may read and which outlasts the source. */
function DataSourceName({ id }: { id: string }): string {
  const isBuiltIn = id === DEFAULT_DATA_SOURCE;
  const { data, isPending } = useGetList<AuditEvent>(
    'audit/events',
    {
      filter: { resourceType: 'data_source', resourceId: id },
      sort: NEWEST_FIRST,
      pagination: { page: 1, perPage: 1 },
    },
    { enabled: !isBuiltIn },
  );
  if (isBuiltIn) return 'The built-in warehouse';
  return isPending ? '…' : (data?.[0]?.resourceName ?? id);
}

function ChangedValue({ change }: { change: Change }): ReactElement {
  const zone = useZone();
  const names = useSubjectNames([change]);
  const before = valueText(change.field, change.before, zone, names);
  const after = valueText(change.field, change.after, zone, names);
  if (change.field === 'query' || `${before}${after}`.includes('\n')) {
    return <TextDiff before={before} after={after} />;
  }
  const shown = (text: string): ReactNode =>
    change.field === 'dataSourceId' ? <DataSourceName id={text} /> : text;
  return (
    <>
      {before !== '' && (
        <>
          <Box component="del" sx={{ color: 'text.secondary' }}>
            {shown(before)}
          </Box>
          {' → '}
        </>
      )}
      <Box component="ins" sx={{ textDecoration: 'none', fontWeight: 550 }}>
        {after ? shown(after) : 'none'}
      </Box>
    </>
  );
}

const CHANGES_BOX = {
  gridTemplateColumns: { xs: '1fr', sm: '150px 1fr' },
  mt: 1,
  p: 1.5,
  borderRadius: 1,
  bgcolor: 'background.subtle',
};

/** A field's value before and after an event. SQL and lists are compared line by line. */
function factsOf(changes: Change[], linked: ReportNames): [string, ReactNode][] {
  // `query` and `chart` repeat the first section's.
  const repeated = changes.some(({ field }) => field === 'sections') ? ['query', 'chart'] : [];
  return changes.flatMap((change): [string, ReactNode][] => {
    const { field, before, after } = change;
    if (repeated.includes(field)) return [];
    if (field === 'attributes') {
      const each = attributeChanges((before ?? {}) as Attributes, (after ?? {}) as Attributes);
      return each.map((one) => [one.field, <ChangedValue change={one} />]);
    }
    if (field !== 'sections') return [[fieldLabel(field), <ChangedValue change={change} />]];
    const edits = sectionChanges((before ?? []) as Section[], after as Section[], linked);
    return edits.map(({ label, ...texts }) => [label, <TextDiff {...texts} />]);
  });
}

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
  const { resourceType, resourceId, groupId, changes } = event;
  const evidence = evidencePath(event);
  const kind = kindOf(event.type);
  const linked = useAuditedNames(unfolded ? changes : []);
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
          sx={{ gap: '0 12px', typography: 'caption', color: 'text.secondary' }}
        >
          {!event.summary.includes(event.actor) && <span>By {event.actor}</span>}
          {event.reason && <span>Reason: {event.reason}</span>}
          {!inHistory && resourceId && isSubjectType(resourceType) && (
            <SubjectLink
              type={resourceType}
              id={resourceId}
              name={<>History of {event.resourceName}</>}
            />
          )}
          {!inHistory && groupId && (
            <SubjectLink type="group" id={groupId} name="History of the group" />
          )}
          {resourceType === 'review' && (
            <Link component={RouterLink} to={`/reviews/${resourceId}`}>
              Open the review
            </Link>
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
        {unfolded && changes.length > 0 && (
          <Facts facts={factsOf(changes, linked)} sx={CHANGES_BOX} />
        )}
      </Box>
    </Box>
  );
}

/** The events of the list around it. */
export function EventFeed(props: { empty: string; inHistory?: boolean }): ReactElement {
  return (
    <ListContent<AuditEvent> divided empty={props.empty}>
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
