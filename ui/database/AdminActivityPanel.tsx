import BoltOutlined from '@mui/icons-material/BoltOutlined';
import Login from '@mui/icons-material/Login';
import MailOutlined from '@mui/icons-material/MailOutlined';
import PersonAddOutlined from '@mui/icons-material/PersonAddOutlined';
import UploadFileOutlined from '@mui/icons-material/UploadFileOutlined';
import type { ReactElement } from 'react';
import type { AdminActivity } from '../../contracts/administration.ts';
import { LIVE_REFRESH_MS } from '../api/useApi.ts';
import { usePagedList } from '../api/usePagedList.ts';
import { type ActivityEntry, ActivityPanel } from '../components/ActivityPanel.tsx';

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

export function AdminActivityPanel(): ReactElement {
  const list = usePagedList<AdminActivity>('admin/recent-activity', {
    perPage: 10,
    refetchInterval: LIVE_REFRESH_MS,
  });
  return <ActivityPanel query={{ ...list, data: list.data?.map(toEntry) }} />;
}
