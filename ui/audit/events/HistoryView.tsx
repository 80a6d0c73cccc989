import { Button, Card } from '@mui/material';
import type { ReactElement } from 'react';
import { DataTable } from 'react-admin';
import { Link, useParams } from 'react-router';
import type { AuditSubject } from '../../../contracts/audit.ts';
import { withQuery } from '../../api/request.ts';
import { EmptyState } from '../../components/States.tsx';
import { StatusChip } from '../../components/StatusChip.tsx';
import { Switcher } from '../../components/Switcher.tsx';
import { SelectFilter } from '../../lists/filters.tsx';
import { ListTable } from '../../lists/tables.tsx';
import { ChangesTable } from '../access/ChangesView.tsx';
import { type AuditFilter, AuditPanel } from '../AuditPanel.tsx';
import { SubjectLink } from '../cells.tsx';
import { useFilters } from '../filters/useFilters.ts';
import {
  accessFilterOf,
  BY_NAME,
  keyOf,
  SUBJECT_LABELS,
  subjectOf,
  type SubjectRef,
  useSubject,
} from '../subjects.ts';
import { useZonedPath } from '../zone.ts';
import { EventFeed } from './EventFeed.tsx';
import { EVENT_KINDS } from './kinds.ts';

const TITLE = 'Users, groups, folders, reports and uploads';
const DELETED = <StatusChip status="deleted" tone="error" />;

const Col = DataTable.Col<AuditSubject>;

export function SubjectsView(): ReactElement {
  const { get } = useFilters();
  return (
    <AuditPanel
      title={TITLE}
      subtitle="Choose one to see its history. Deleted ones are here too."
      resource="audit/subjects"
      filter={{ type: get('type') }}
      sort={BY_NAME}
      search="Search by name"
      filters={<SelectFilter source="type" label="Type" all="All Types" labels={SUBJECT_LABELS} />}
      fixedColumns
    >
      <ListTable label={TITLE} empty="Nothing matches">
        <Col label="Name" source="name" render={(subject) => <SubjectLink {...subject} />} />
        <Col label="Type" source="type" render={({ type }) => SUBJECT_LABELS[type]} />
        <Col label="Today" render={({ deleted }) => (deleted ? DELETED : 'Exists')} />
      </ListTable>
    </AuditPanel>
  );
}

const { accounts, groups, folders, definitions, grants, calendars, destinations } = EVENT_KINDS;
const CHANGE_TYPES = [
  accounts,
  groups,
  folders,
  definitions,
  grants,
  calendars,
  destinations,
].flatMap(({ types }) => types);

type Scope = 'changes' | 'activity' | 'access';

function filterFor({ type, id }: SubjectRef, scope: Scope): AuditFilter {
  const types = scope === 'changes' ? CHANGE_TYPES : undefined;
  if (type === 'group') return { groupId: id, type: types };
  if (type !== 'user') return { resourceType: type, resourceId: id, type: types };
  return scope === 'changes' ? { userId: id, type: types } : { actorId: id };
}

/**
 * All that happened to one subject, even a deleted one. What reached it through a group or a folder
 * is an event of theirs, and so is listed among its changes in access.
 */
export function HistoryView(): ReactElement {
  const { type, id } = useParams();
  const { get, set } = useFilters();
  const zoned = useZonedPath();
  const ref = subjectOf(`${type}:${id}`);
  const subject = useSubject(ref);
  const scope = (['activity', 'access'] as const).find((each) => each === get('show')) ?? 'changes';

  if (!ref || subject === null) {
    return (
      <Card>
        <EmptyState
          title="No such user, group, folder, report or upload"
          description="The log holds nothing about it."
        />
      </Card>
    );
  }
  const isUser = ref.type === 'user';
  const picker = isUser || ref.type === 'group' ? 'person' : 'resource';
  const access = withQuery('/audit/access', { [picker]: keyOf(ref) });
  const actions = (
    <>
      <Button size="small" component={Link} to={zoned(access)}>
        View access
      </Button>
      <Switcher
        label="Events to show"
        labels={{
          changes: 'Changes',
          activity: isUser ? 'What they did' : 'All activity',
          access: 'Access',
        }}
        value={scope}
        onChange={(show) => set({ show })}
      />
    </>
  );
  const subtitle = (
    <>
      {SUBJECT_LABELS[ref.type]} {isUser && ref.id} {subject?.deleted && DELETED}
    </>
  );
  // Nobody is given access to a calendar or a destination, and all that happens to one is a change.
  const hasAccess = ref.type !== 'calendar' && ref.type !== 'destination';
  const title = `History of ${subject?.name ?? '…'}`;
  const panel = { title, subtitle, actions: hasAccess && actions };
  // The keys keep one list's rows from being shown as the other's while that loads.
  if (scope === 'access' && hasAccess) {
    return (
      <AuditPanel
        key="access"
        {...panel}
        resource="audit/access-changes"
        filter={accessFilterOf(ref)}
      >
        <ChangesTable />
      </AuditPanel>
    );
  }
  return (
    <AuditPanel key="events" {...panel} resource="audit/events" filter={filterFor(ref, scope)}>
      <EventFeed inHistory empty="Nothing is recorded" />
    </AuditPanel>
  );
}
