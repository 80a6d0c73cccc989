import Chip from '@mui/material/Chip';
import type { ReactElement } from 'react';
import type { Evidence } from '../../contracts/audit.ts';
import type { Column } from '../components/DataTable.tsx';
import { FilterSelect, SearchField } from '../components/Filters.tsx';
import { formatCount, formatNumber } from '../components/format.ts';
import { choicesOf } from '../components/Options.tsx';
import { PagedTable } from '../components/PagedTable.tsx';
import { EmptyState } from '../components/States.tsx';
import { TwoLines } from '../components/TwoLines.tsx';
import { DeliveryChip } from '../deliveries/DeliveryChip.tsx';
import { Digest } from './Digest.tsx';
import { FilterCard } from './filters/FilterCard.tsx';
import { SubjectPicker } from './filters/SubjectPicker.tsx';
import { PeriodFields } from './filters/TimeFields.tsx';
import { useFilters } from './filters/useFilters.ts';
import { SubjectLink } from './SubjectLink.tsx';
import { formatMoment } from './time.ts';
import { useAuditList } from './useAuditList.ts';
import { ViewPanel } from './ViewPanel.tsx';
import { useZone } from './zone.ts';

const KINDS: Record<Evidence['kind'], string> = {
  execution: 'Run',
  delivery: 'Delivery',
  batch: 'Upload',
};

function What({ row }: { row: Evidence }): ReactElement {
  const link = (
    <SubjectLink type={row.resourceType} id={row.resourceId}>
      {row.resourceName}
    </SubjectLink>
  );
  return <TwoLines main={link} note={`${KINDS[row.kind]} · version ${row.version}`} />;
}

function Parameters({ row: { startDate, endDate, parameters } }: { row: Evidence }): ReactElement {
  const others = Object.entries(parameters).map(([name, value]) => `${name} = ${value}`);
  const dates = (
    <span style={{ fontWeight: 400, whiteSpace: 'nowrap' }}>
      {startDate && `${startDate} to ${endDate}`}
    </span>
  );
  return <TwoLines main={dates} note={others.join(', ')} />;
}

function columnsIn(zone: string): Column<Evidence>[] {
  return [
    {
      label: 'When',
      nowrap: true,
      render: ({ at, actor }) => <TwoLines main={formatMoment(at, zone)} note={`by ${actor}`} />,
    },
    { label: 'What', width: '20%', render: (row) => <What row={row} /> },
    { label: 'Parameters', render: (row) => <Parameters row={row} /> },
    {
      label: 'Outcome',
      render: ({ status, rowCount, failedRows, outbox, unmatchedRows }) => (
        <TwoLines
          main={<DeliveryChip of={{ status, outbox, hasUnmatchedRows: !!unmatchedRows }} />}
          note={
            rowCount !== null &&
            formatCount(rowCount, 'row') +
              (failedRows ? `, ${formatNumber(failedRows)} refused` : '') +
              (unmatchedRows ? `, ${formatNumber(unmatchedRows)} unmatched` : '')
          }
        />
      ),
    },
    { label: 'SHA-256', render: ({ sha256 }) => (sha256 ? <Digest value={sha256} /> : '-') },
  ];
}

export function EvidenceView(): ReactElement {
  const zone = useZone();
  const { get, set, bind, resource, personId, period } = useFilters();
  const list = useAuditList<Evidence>('evidence', {
    filter: {
      ...resource,
      ...period,
      actorId: personId,
      id: get('id'),
      kind: get('kind'),
      q: get('q'),
    },
  });
  const showAll = (): void => set({ id: '' });
  const filters = (
    <>
      <SearchField label="Search evidence" {...bind('q')} />
      <FilterSelect label="Kind" all="All Kinds" choices={choicesOf(KINDS)} {...bind('kind')} />
      {get('id') && <Chip label="One record only" onClick={showAll} onDelete={showAll} />}
    </>
  );
  return (
    <>
      <FilterCard>
        <SubjectPicker label="Resource" among="resources" {...bind('resource')} />
        <SubjectPicker label="Done by" among="people" {...bind('person')} />
        <PeriodFields />
      </FilterCard>
      <ViewPanel
        title="Evidence"
        subtitle="The SHA-256 is of the uploaded file, or of the stored result from which a run's CSV and Excel files are made"
        list={list}
        filters={filters}
      >
        <PagedTable
          label="Evidence"
          list={list}
          columns={columnsIn(zone)}
          empty={<EmptyState title="No run, delivery or upload matches" />}
        />
      </ViewPanel>
    </>
  );
}
