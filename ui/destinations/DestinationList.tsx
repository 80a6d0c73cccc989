import ShareOutlined from '@mui/icons-material/ShareOutlined';
import { Card, Stack } from '@mui/material';
import { type ReactElement, useState } from 'react';
import type { Destination } from '../../contracts/destinations.ts';
import { CreateAction, ViewDialog } from '../components/record-dialogs.tsx';
import { EmptyState, LoadingState } from '../components/States.tsx';
import { DeliverySetupHeader } from '../layout/DeliverySetupHeader.tsx';
import { ListContent, PagedList } from '../lists/PagedList.tsx';
import { DestinationCard } from './DestinationCard.tsx';
import { DestinationDialog } from './DestinationDialog.tsx';
import { TestOutcome } from './TestOutcome.tsx';
import { useTest } from './useTest.ts';

const EMPTY = (
  <Card>
    <EmptyState
      icon={<ShareOutlined />}
      title="No destinations yet"
      description="Add a folder, an SFTP server, S3 storage, a Slack or Teams channel or a webhook. Then choose it in an auto mail report."
    />
  </Card>
);

export default function DestinationList(): ReactElement {
  const [unconfirmed, setUnconfirmed] = useState<Destination | null>(null);
  const firstTest = useTest();

  function askForHostKey(saved: Destination): void {
    setUnconfirmed(saved);
    firstTest.mutate({ id: saved.id });
  }

  const create = (
    <CreateAction
      resource="destinations"
      label="Add Destination"
      dialog={(close) => <DestinationDialog onUnconfirmed={askForHostKey} onClose={close} />}
    />
  );
  return (
    <>
      <DeliverySetupHeader actions={create} />
      <PagedList resource="destinations" sort={{ field: 'name', order: 'ASC' }}>
        <ListContent<Destination> empty={EMPTY}>
          {(destinations) => (
            <Stack spacing={2}>
              {destinations.map((each) => (
                <DestinationCard key={each.id} destination={each} onUnconfirmed={askForHostKey} />
              ))}
            </Stack>
          )}
        </ListContent>
      </PagedList>
      {unconfirmed && (
        <ViewDialog
          title="Confirm the Server"
          subtitle={`"${unconfirmed.name}" is saved.`}
          onClose={() => setUnconfirmed(null)}
        >
          {firstTest.isPending ? <LoadingState height={120} /> : <TestOutcome test={firstTest} />}
        </ViewDialog>
      )}
    </>
  );
}
