import OutboxOutlined from '@mui/icons-material/OutboxOutlined';
import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Link from '@mui/material/Link';
import { type ReactElement, useState } from 'react';
import type { OutboxMessage } from '../../contracts/outbox.ts';
import { LIVE_REFRESH_MS, useConfig } from '../api/useApi.ts';
import { usePagedList } from '../api/usePagedList.ts';
import type { Column } from '../components/DataTable.tsx';
import { formatCount, formatDateTime } from '../components/format.ts';
import { PagedTable } from '../components/PagedTable.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { Panel } from '../components/Panel.tsx';
import { RefreshButton } from '../components/RefreshButton.tsx';
import { EmptyState } from '../components/States.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { MessageDialog } from './MessageDialog.tsx';

function summarise([first, ...others]: string[]): string {
  return others.length > 0 ? `${first} and ${others.length} more` : (first ?? '');
}

function columns(onOpen: (message: OutboxMessage) => void): Column<OutboxMessage>[] {
  const subject = (message: OutboxMessage): ReactElement => (
    <Box sx={{ minWidth: 200, overflowWrap: 'anywhere' }}>
      <Link
        component="button"
        onClick={() => onOpen(message)}
        sx={{ typography: 'button', textAlign: 'left' }}
      >
        {message.subject}
      </Link>
    </Box>
  );
  return [
    { label: 'Subject', render: subject },
    { label: 'To', render: (message) => summarise(message.recipients) },
    {
      label: 'Attachments',
      nowrap: true,
      render: ({ attachments }) =>
        attachments.length > 0 ? formatCount(attachments.length, 'file') : '–',
    },
    { label: 'Written', nowrap: true, render: (message) => formatDateTime(message.createdAt) },
    { label: 'Status', render: () => <StatusChip status="warning" label="Not sent" /> },
  ];
}

export default function OutboxPage(): ReactElement {
  const config = useConfig();
  const list = usePagedList<OutboxMessage>('admin/outbox', { refetchInterval: LIVE_REFRESH_MS });
  const [open, setOpen] = useState<OutboxMessage | null>(null);
  return (
    <>
      <PageHeader
        title="Outbox"
        subtitle="Mail that was written while no mail server was set up."
        actions={<RefreshButton />}
      />
      <Alert severity="warning" role="note" sx={{ mb: 2 }}>
        <strong>These messages were not sent</strong>, and will not be sent later.
        {config?.mail === 'outbox' &&
          ' To send mail from now on, set SMTP_URL and restart Almanac.'}
      </Alert>
      <Panel>
        <PagedTable
          label="Messages"
          list={list}
          columns={columns(setOpen)}
          empty={
            <EmptyState
              icon={<OutboxOutlined />}
              title="The outbox is empty"
              description="Scheduled reports and password links appear here when there is no mail server to take them."
            />
          }
        />
      </Panel>
      {open && <MessageDialog message={open} onClose={() => setOpen(null)} />}
    </>
  );
}
