import GroupsOutlined from '@mui/icons-material/GroupsOutlined';
import VpnKeyOutlined from '@mui/icons-material/VpnKeyOutlined';
import { Box } from '@mui/material';
import { Fragment, type ReactElement, type ReactNode, useState } from 'react';
import { DataTable, Link } from 'react-admin';
import type { Group } from '../../contracts/groups.ts';
import { AttributeList } from '../components/AttributeList.tsx';
import { IconAction } from '../components/buttons.tsx';
import { formatCount, formatNumber } from '../components/format.ts';
import { PageHeader } from '../components/PageHeader.tsx';
import { Panel } from '../components/Panel.tsx';
import { CreateAction } from '../components/record-dialogs.tsx';
import { TwoLines } from '../components/Rows.tsx';
import { useLeaverOffer } from '../leavers/useLeaverOffer.tsx';
import { ClearFilters, FilterBar, SearchFilter } from '../lists/filters.tsx';
import { PagedList } from '../lists/PagedList.tsx';
import { ListTable } from '../lists/tables.tsx';
import { DeleteGroupDialog, GroupDialog } from './GroupDialog.tsx';
import { listOfGroup } from './links.ts';
import { UserName } from './UserName.tsx';

const Col = DataTable.Col<Group>;
const NAMES_SHOWN = 2;

function membersCell({ id, memberIds }: Group): ReactNode {
  if (memberIds.length === 0) return 'None';
  const others = memberIds.length - NAMES_SHOWN;
  const names = (
    <>
      {memberIds.slice(0, NAMES_SHOWN).map((userId, index) => (
        <Fragment key={userId}>
          {index > 0 && ', '}
          <UserName id={userId} />
        </Fragment>
      ))}
      {others > 0 && ` and ${formatNumber(others)} more`}
    </>
  );
  const count = (
    <Link to={listOfGroup('users', id)}>{formatCount(memberIds.length, 'member')}</Link>
  );
  return (
    <Box sx={{ minWidth: 140 }}>
      <TwoLines main={count} note={names} />
    </Box>
  );
}

function nameCell({ name }: Group): ReactElement {
  return (
    <Box sx={{ minWidth: 100 }}>
      <TwoLines main={name} />
    </Box>
  );
}

function attributesCell({ attributes }: Group): ReactNode {
  if (Object.keys(attributes).length === 0) return 'None';
  return <AttributeList attributes={attributes} most={4} />;
}

export default function GroupList(): ReactElement {
  const [editing, setEditing] = useState<Group | null>(null);
  const [deleting, setDeleting] = useState<Group | null>(null);
  const leavers = useLeaverOffer();
  const loss = { onEditingLost: leavers.check };
  const buttons = (group: Group): ReactElement => (
    <Box sx={{ display: 'flex', mx: -0.75 }}>
      <IconAction label="Edit" onClick={() => setEditing(group)} />
      <IconAction label="Grants" to={listOfGroup('access-control', group.id)}>
        <VpnKeyOutlined />
      </IconAction>
      <IconAction label="History" to={`/audit/history/group/${group.id}`} />
      <IconAction label="Delete" onClick={() => setDeleting(group)} />
    </Box>
  );
  return (
    <>
      <PageHeader
        title="Groups"
        subtitle="A group's members have its grants and its attributes."
        actions={
          <CreateAction
            resource="groups"
            label="Create Group"
            dialog={(close) => <GroupDialog {...loss} onClose={close} />}
          />
        }
      />
      <PagedList resource="groups" sort={{ field: 'name', order: 'ASC' }}>
        <Panel>
          <FilterBar fixedColumns>
            <SearchFilter label="Search groups" />
            <ClearFilters />
          </FilterBar>
          <ListTable<Group>
            label="Groups"
            empty={{
              icon: <GroupsOutlined />,
              title: 'No groups yet',
              description:
                'Put a department in a group, and share a folder with all of it at once.',
            }}
            noMatch={{
              icon: <GroupsOutlined />,
              title: 'No groups match',
              description: 'Try another search.',
            }}
          >
            <Col label="Group" source="name" width="25%" render={nameCell} />
            <Col label="Members" width="35%" render={membersCell} />
            <Col label="Attributes" render={attributesCell} />
            <Col label="Actions" className="nowrap" width={130} render={buttons} />
          </ListTable>
        </Panel>
      </PagedList>
      {editing && <GroupDialog {...loss} record={editing} onClose={() => setEditing(null)} />}
      {deleting && (
        <DeleteGroupDialog {...loss} record={deleting} onClose={() => setDeleting(null)} />
      )}
      {leavers.offer}
    </>
  );
}
