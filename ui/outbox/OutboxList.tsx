import OutboxOutlined from '@mui/icons-material/OutboxOutlined';
import { Alert, Link } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { DataTable } from 'react-admin';
import type { OutboxMessage } from '../../contracts/outbox.ts';
import { LIVE_REFRESH_MS, useConfig } from '../api/hooks.ts';
import { RefreshButton } from '../components/buttons.tsx';
import { formatCount } from '../components/format.ts';
import { PageHeader } from '../components/PageHeader.tsx';
import { Panel } from '../components/Panel.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { FilterBar, SearchFilter } from '../lists/filters.tsx';
import { PagedList } from '../lists/PagedList.tsx';
import { InstantField, ListTable } from '../lists/tables.tsx';
import { MessageDialog } from './MessageDialog.tsx';

function summarise([first, ...others]: string[]): string {
  return others.length > 0 ? `${first} and ${others.length} more` : (first ?? '');
}

const Col = DataTable.Col<OutboxMessage>;

function MessageTable({ onOpen }: { onOpen: (message: OutboxMessage) => void }): ReactElement {
  const subject = (message: OutboxMessage): ReactElement => (
    <Link
      component="button"
      onClick={() => onOpen(message)}
      sx={{ minWidth: 200, typography: 'button', textAlign: 'left' }}
    >
      {message.subject}
    </Link>
  );
  return (
    <ListTable
      label="Messages"
      empty={{
        icon: <OutboxOutlined />,
        title: 'The outbox is empty',
        description:
          'Scheduled reports and password links appear here when there is no mail server to take them.',
      }}
      noMatch={{ icon: <OutboxOutlined />, title: 'No message matches' }}
    >
      <Col label="Subject" source="subject" render={subject} />
      <Col label="To" render={(message) => summarise(message.recipients)} />
      <Col
        label="Attachments"
        className="nowrap"
        render={({ attachments }) =>
          attachments.length > 0 ? formatCount(attachments.length, 'file') : '–'
        }
      />
      <Col label="Written" source="createdAt" className="nowrap" field={InstantField} />
      <Col label="Status" render={() => <StatusChip status="warning" label="Not sent" />} />
    </ListTable>
  );
}

export default function OutboxList(): ReactElement {
  const config = useConfig();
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
      <PagedList
        resource="outbox"
        sort={{ field: 'createdAt', order: 'DESC' }}
        queryOptions={{ refetchInterval: LIVE_REFRESH_MS }}
      >
        <Panel>
          <FilterBar>
            <SearchFilter label="Search messages" placeholder="Subject or recipient" />
          </FilterBar>
          <MessageTable onOpen={setOpen} />
        </Panel>
      </PagedList>
      {open && <MessageDialog record={open} onClose={() => setOpen(null)} />}
    </>
  );
}
