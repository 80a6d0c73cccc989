import { Alert, Button, Stack, Tooltip } from '@mui/material';
import { type ReactElement, type ReactNode, useState } from 'react';
import { Link } from 'react-admin';
import {
  type Destination,
  DESTINATION_LABELS,
  destinationMessages,
  isChat,
  latestFailure,
} from '../../contracts/destinations.ts';
import { IconAction } from '../components/buttons.tsx';
import { Facts } from '../components/Facts.tsx';
import { formatRelative } from '../components/format.ts';
import { Panel } from '../components/Panel.tsx';
import { DeleteDialog } from '../components/record-dialogs.tsx';
import { DestinationDialog } from './DestinationDialog.tsx';
import { Code, TestOutcome } from './TestOutcome.tsx';
import { useTest } from './useTest.ts';

const DELIVERY_WORDS = { sent: 'Sent', retrying: 'Did not get through', failed: 'Failed' };

function factsOf(destination: Destination): [string, ReactNode][] {
  const { type, path, url, hostKey, lastTest, lastDelivery } = destination;
  const isTested = lastTest && lastTest.outcome !== 'unconfirmed';
  const facts = {
    Folder: path !== null && <Code>{path || '.'}</Code>,
    URL: url && <Code>{url}</Code>,
    'Host key': type === 'sftp' && hostKey && <Code>{hostKey}</Code>,
    'Last test': isTested
      ? `${lastTest.outcome === 'passed' ? 'Worked' : 'Failed'} ${formatRelative(lastTest.at)}`
      : 'None with these settings',
    'Last delivery': lastDelivery && (
      <>
        {DELIVERY_WORDS[lastDelivery.status]} {formatRelative(lastDelivery.at)}:{' '}
        <Link to={`/auto-mail/deliveries/${lastDelivery.deliveryId}`}>
          {lastDelivery.reportName}
        </Link>
      </>
    ),
  };
  return Object.entries(facts).filter(([, value]) => value);
}

function warningOf(destination: Destination): string | null {
  if (destination.needsSettings) return destinationMessages.secretsLost;
  if (destination.type === 'sftp' && !destination.hostKey)
    return "Nothing can be delivered until the server's host key is confirmed. Use Test to see it.";
  return latestFailure(destination);
}

function testHint({ type }: Destination): string {
  if (isChat(type)) return 'Posts a test message to the channel';
  return type === 'webhook' ? 'Posts a test message' : 'Writes a small file, and removes it';
}

interface Props {
  destination: Destination;
  onUnconfirmed: (saved: Destination) => void;
}

export function DestinationCard({ destination, onUnconfirmed }: Props): ReactElement {
  const { id, name, type } = destination;
  const [open, setOpen] = useState<'edit' | 'delete' | null>(null);
  const test = useTest();
  const warning = test.isIdle && warningOf(destination);

  function close(): void {
    setOpen(null);
    test.reset();
  }

  const actions = (
    <Stack direction="row">
      <Tooltip describeChild title={testHint(destination)}>
        <span>
          <Button
            size="small"
            variant="outlined"
            loading={test.isPending}
            onClick={() => test.mutate({ id })}
          >
            Test
          </Button>
        </span>
      </Tooltip>
      <div>
        <IconAction label="History" to={`/audit/history/destination/${id}`} />
        <IconAction label="Edit" onClick={() => setOpen('edit')} />
        <IconAction label="Delete" onClick={() => setOpen('delete')} />
      </div>
    </Stack>
  );
  return (
    <Panel padded title={name} subtitle={DESTINATION_LABELS[type]} actions={actions}>
      <Stack spacing={1.5}>
        <Facts
          facts={factsOf(destination)}
          sx={{ gridTemplateColumns: '92px 1fr', alignItems: 'baseline' }}
        />
        {warning && (
          <Alert severity="warning" role="note">
            {warning}
          </Alert>
        )}
        <TestOutcome test={test} />
      </Stack>
      {open === 'edit' && (
        <DestinationDialog record={destination} onUnconfirmed={onUnconfirmed} onClose={close} />
      )}
      {open === 'delete' && (
        <DeleteDialog
          resource="destinations"
          id={id}
          success="Destination deleted successfully!"
          title="Delete Destination"
          message={`Are you sure you want to delete "${name}"? Almanac forgets how to reach it. What was delivered there stays.`}
          onClose={close}
        />
      )}
    </Panel>
  );
}
