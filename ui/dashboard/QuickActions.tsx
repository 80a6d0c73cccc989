import BoltOutlined from '@mui/icons-material/BoltOutlined';
import GroupOutlined from '@mui/icons-material/GroupOutlined';
import ScheduleSendOutlined from '@mui/icons-material/ScheduleSendOutlined';
import UploadFileOutlined from '@mui/icons-material/UploadFileOutlined';
import type { ReactElement } from 'react';
import { type CurrentUser, useCurrentUser } from '../auth/useCurrentUser.ts';
import { IconTile } from '../components/IconTile.tsx';
import { Panel } from '../components/Panel.tsx';
import { Row, Rows } from '../components/Rows.tsx';
import { TwoLines } from '../components/TwoLines.tsx';

interface Action {
  to: string;
  label: string;
  note: string;
  icon: ReactElement;
}

function actionsFor({ may }: CurrentUser): Action[] {
  const mayCreate = may('createReports');
  const forEveryone = [
    {
      to: mayCreate ? '/auto-mail?create=1' : '/auto-mail',
      label: 'Create Auto Mail Report',
      note: mayCreate ? 'Mail a query on a schedule' : 'Administrators create these. See yours',
      icon: <ScheduleSendOutlined />,
    },
    {
      to: '/instant-reports',
      label: 'Generate Instant Report',
      note: 'Run a report over a date range',
      icon: <BoltOutlined />,
    },
    {
      to: '/master-upload',
      label: 'Upload Master Data',
      note: 'Load a spreadsheet into a table',
      icon: <UploadFileOutlined />,
    },
  ];
  const manageUsers = {
    to: '/users',
    label: 'Manage Users',
    note: 'Add, approve or deactivate accounts',
    icon: <GroupOutlined />,
  };
  return may('manageUsers') ? [...forEveryone, manageUsers] : forEveryone;
}

export function QuickActions(): ReactElement {
  const person = useCurrentUser();
  return (
    <Panel title="Quick Actions">
      <Rows>
        {actionsFor(person).map(({ to, label, note, icon }) => (
          <Row key={label} to={to}>
            <IconTile>{icon}</IconTile>
            <TwoLines main={label} note={note} />
          </Row>
        ))}
      </Rows>
    </Panel>
  );
}
