import BoltOutlined from '@mui/icons-material/BoltOutlined';
import Login from '@mui/icons-material/Login';
import MailOutlined from '@mui/icons-material/MailOutlined';
import PersonAddOutlined from '@mui/icons-material/PersonAddOutlined';
import UploadFileOutlined from '@mui/icons-material/UploadFileOutlined';
import Stack from '@mui/material/Stack';
import type { ReactElement } from 'react';
import { useGetList } from 'react-admin';
import type { AdminActivity } from '../../contracts/administration.ts';
import { LIVE_REFRESH_MS } from '../api/useApi.ts';
import { type ActivityEntry, ActivityPanel } from '../components/ActivityPanel.tsx';
import { Columns } from '../components/Columns.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { RefreshButton } from '../components/RefreshButton.tsx';
import { Backups } from './Backups.tsx';
import { DatabaseCards } from './DatabaseCards.tsx';
import { HealthTiles } from './HealthTiles.tsx';
import { Operations } from './Operations.tsx';

const ICONS = {
  login: <Login />,
  report_run: <BoltOutlined />,
  upload: <UploadFileOutlined />,
  email_sent: <MailOutlined />,
  user_created: <PersonAddOutlined />,
};

function toEntry({ id, type, user, description, timestamp, status }: AdminActivity): ActivityEntry {
  return { id, icon: ICONS[type], text: description, who: user, time: timestamp, status };
}

function AdminActivityPanel(): ReactElement {
  const list = useGetList<AdminActivity>(
    'database/recent-activity',
    { sort: { field: 'timestamp', order: 'DESC' }, pagination: { page: 1, perPage: 10 } },
    { refetchInterval: LIVE_REFRESH_MS },
  );
  return <ActivityPanel query={{ ...list, data: list.data?.map(toEntry) }} />;
}

export default function AdministrationPage(): ReactElement {
  return (
    <>
      <PageHeader
        title="Database Administration"
        subtitle="Health, activity and upkeep of this installation."
        actions={<RefreshButton />}
      />
      <Stack spacing={2}>
        <HealthTiles />
        <DatabaseCards />
        <Columns
          wide={<AdminActivityPanel />}
          narrow={
            <>
              <Operations />
              <Backups />
            </>
          }
        />
      </Stack>
    </>
  );
}
