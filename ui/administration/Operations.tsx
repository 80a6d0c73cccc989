import { Button } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { TextInput, useNotify } from 'react-admin';
import { LOG_RETENTION_DAYS } from '../../contracts/limits.ts';
import { testMailRequest } from '../../contracts/outbox.ts';
import { useActions } from '../api/data-provider.ts';
import { useCommand } from '../api/hooks.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import { Panel } from '../components/Panel.tsx';
import { Row, Rows, TwoLines } from '../components/Rows.tsx';
import { LogViewer } from './LogViewer.tsx';
import { PerformanceDialog } from './PerformanceDialog.tsx';

function TestMailDialog({ onClose }: { onClose: () => void }): ReactElement {
  const { user } = useCurrentUser();
  const { sendTestMail } = useActions();
  const notify = useNotify();

  async function send(body: object): Promise<void> {
    const { status, to, error } = await sendTestMail(body);
    if (status === 'failed') throw new Error(`The test mail was not sent: ${error}`);
    if (status === 'sent')
      notify(`The mail server accepted the test mail for ${to}.`, { type: 'success' });
    else notify('No mail server is set up, so the test mail is in the outbox.', { type: 'info' });
  }

  return (
    <FormDialog
      title="Send a Test Mail"
      size="xs"
      schema={testMailRequest}
      defaultValues={{ to: user.email }}
      submitLabel="Send"
      onSubmit={send}
      onClose={onClose}
    >
      <TextInput source="to" label="To" type="email" autoFocus />
    </FormDialog>
  );
}

interface OperationProps {
  title: string;
  note: string;
  button: string;
  isPending?: boolean;
  run: () => void;
}

function Operation({ title, note, button, isPending, run }: OperationProps): ReactElement {
  return (
    <Row>
      <TwoLines main={title} note={note} />
      <Button
        size="small"
        variant="outlined"
        loading={isPending}
        onClick={() => run()}
        sx={{ width: 104 }}
      >
        {button}
      </Button>
    </Row>
  );
}

export function Operations(): ReactElement {
  const [open, setOpen] = useState<'logs' | 'performance' | 'mail' | null>(null);
  const close = (): void => setOpen(null);
  const { makeBackup, cleanUp } = useActions();
  const backup = useCommand(() => makeBackup(), {
    success: 'Backup completed successfully!',
    failure: 'Backup failed. Please try again.',
  });
  const cleanup = useCommand(() => cleanUp(), {
    success: ({ message }) => message,
    failure: 'Log cleanup failed. Please try again.',
  });

  return (
    <Panel title="Database Operations">
      <Rows>
        <Operation
          title="Database Backup"
          note="One archive of history, accounts and files"
          button="Backup Now"
          {...backup}
        />
        <Operation
          title="Log Cleanup"
          note={`Removes logs and instant results older than ${LOG_RETENTION_DAYS} days`}
          button="Cleanup"
          {...cleanup}
        />
        <Operation
          title="System Logs"
          note="Search what the server has logged"
          button="View Logs"
          run={() => setOpen('logs')}
        />
        <Operation
          title="Performance Report"
          note="Slowest reports, failure rates and lag"
          button="Generate"
          run={() => setOpen('performance')}
        />
        <Operation
          title="Test Mail"
          note="Check that mail gets through"
          button="Send Test"
          run={() => setOpen('mail')}
        />
      </Rows>
      {open === 'logs' && <LogViewer onClose={close} />}
      {open === 'performance' && <PerformanceDialog onClose={close} />}
      {open === 'mail' && <TestMailDialog onClose={close} />}
    </Panel>
  );
}
