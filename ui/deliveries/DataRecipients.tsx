// For admins: the recipients of a delivery that took them from the data.
import Replay from '@mui/icons-material/Replay';
import { Button } from '@mui/material';
import { type ReactElement, useEffect, useRef } from 'react';
import { DataTable, useListContext } from 'react-admin';
import type { Delivery, DeliveryRecipient } from '../../contracts/deliveries.ts';
import { formatNumber } from '../components/format.ts';
import { Panel } from '../components/Panel.tsx';
import { TwoLines } from '../components/Rows.tsx';
import {
  ClearFilters,
  FilterBar,
  PresetFilter,
  SearchFilter,
  SelectFilter,
} from '../lists/filters.tsx';
import { PagedList } from '../lists/PagedList.tsx';
import { FIGURE, ListTable } from '../lists/tables.tsx';
import { DELIVERIES } from './deliveries.ts';
import { useOutcomeColumns } from './outcome-columns.tsx';
import { OwnFiles, statusCell } from './RecipientTables.tsx';

const Col = DataTable.Col<DeliveryRecipient>;

const STATUSES: Record<DeliveryRecipient['status'], string> = {
  queued: 'Queued',
  retrying: 'Retrying',
  sent: 'Sent or in outbox',
  failed: 'Failed',
  skipped: 'Skipped',
};

const FLAWED = { 'Incomplete mails': { isFlawed: true } };

/** Loads the list again whenever the delivery has moved on, and not otherwise. */
function Follower({ delivery: { status, counts, resends } }: { delivery: Delivery }): null {
  const { refetch } = useListContext();
  const progress = JSON.stringify([status, counts, resends]);
  const loaded = useRef(progress);
  useEffect(() => {
    if (loaded.current !== progress) void refetch();
    loaded.current = progress;
  }, [progress, refetch]);
  return null;
}

function addressCell({ address, key, isCopy }: DeliveryRecipient): ReactElement {
  const isOwnKey = key?.toLowerCase() === address.toLowerCase();
  const note = [isCopy && 'CC', !isOwnKey && key].filter(Boolean).join(' · ');
  return <TwoLines main={address} note={note} />;
}

function reasonCell({ error, flaw, reachedOtherwise }: DeliveryRecipient): string {
  const parts = [error, flaw, reachedOtherwise && 'Has it from another delivery'];
  return parts.flatMap((part) => (part ? part.replace(/\.$/, '') : [])).join('. ');
}

interface Props {
  delivery: Delivery;
  onResend: (chosen: DeliveryRecipient[]) => void;
}

export function DataRecipients({ delivery, onResend }: Props): ReactElement {
  const columns = useOutcomeColumns<DeliveryRecipient>({
    label: 'Address',
    name: addressCell,
    status: statusCell,
    reason: reasonCell,
  });
  const resendButton = (chosen: DeliveryRecipient[]): ReactElement => (
    <Button size="small" startIcon={<Replay />} onClick={() => onResend(chosen)}>
      Resend to These
    </Button>
  );
  return (
    <Panel title="Recipients">
      <PagedList<DeliveryRecipient>
        resource={`${DELIVERIES}/${encodeURIComponent(delivery.id)}/recipients`}
        disableSyncWithLocation
      >
        <Follower delivery={delivery} />
        <FilterBar fixedColumns>
          <SearchFilter label="Search addresses and keys" />
          <SelectFilter source="status" label="Status" all="All statuses" labels={STATUSES} />
          {Boolean(delivery.counts?.flawed) && (
            <PresetFilter label="Mails" all="All mails" presets={FLAWED} />
          )}
          <ClearFilters />
        </FilterBar>
        <ListTable<DeliveryRecipient>
          label="Recipients"
          empty="The data names no recipient"
          noMatch="No recipient matches"
          bulkActions={delivery.canResend ? resendButton : undefined}
          keepsTicks
        >
          {columns}
          <Col
            label="Rows"
            {...FIGURE}
            render={({ rowCount }) => (rowCount === null ? '-' : formatNumber(rowCount))}
          />
          {delivery.downloadUrl && (
            <Col
              label="Their Files"
              {...FIGURE}
              render={({ mail }) => mail !== null && <OwnFiles delivery={delivery} of={{ mail }} />}
            />
          )}
        </ListTable>
      </PagedList>
    </Panel>
  );
}
