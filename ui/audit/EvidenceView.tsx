import { Chip, Stack, Typography } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { DataTable } from 'react-admin';
import type { Evidence } from '../../contracts/audit.ts';
import { formatCount, formatNumber } from '../components/format.ts';
import { TwoLines } from '../components/Rows.tsx';
import { DeliveryChip } from '../deliveries/DeliveryChip.tsx';
import { SelectFilter } from '../lists/filters.tsx';
import { ListTable } from '../lists/tables.tsx';
import { describeRows } from '../reports/runs/row-counts.ts';
import { valueTexts } from '../reports/runs/run-values.ts';
import { AuditPanel } from './AuditPanel.tsx';
import { Digest, Moment, resourceCell } from './cells.tsx';
import { fieldLabel, valueText } from './events/change-text.ts';
import { FilterCard } from './filters/FilterCard.tsx';
import { useFilters } from './filters/useFilters.ts';
import { useZone } from './zone.ts';

const KINDS: Record<Evidence['kind'], string> = {
  execution: 'Run',
  delivery: 'Delivery',
  batch: 'Upload',
};

function whenCell({ at, actor, asUsername }: Evidence): ReactElement {
  const who = asUsername ? `${actor} as ${asUsername}` : actor;
  return <TwoLines main={<Moment at={at} />} note={`by ${who}`} />;
}

function whatCell(row: Evidence): ReactElement {
  return resourceCell(row, `${KINDS[row.kind]} · version ${row.version}`);
}

function Parameters({ row }: { row: Evidence }): ReactElement {
  const { kind, startDate, endDate, parameters } = row;
  const zone = useZone();
  // A report's parameters keep the names that its author gave them.
  const others =
    kind === 'batch'
      ? Object.entries(parameters).map(
          ([name, value]) => `${fieldLabel(name)}: ${valueText(name, value, zone)}`,
        )
      : valueTexts(row).map(([name, text]) => `${name} = ${text}`);
  const dates = (
    <span style={{ fontWeight: 400, whiteSpace: 'nowrap' }}>
      {startDate && `${startDate} to ${endDate}`}
    </span>
  );
  return <TwoLines main={dates} note={others.join(', ')} />;
}

function outcomeCell(row: Evidence): ReactElement {
  const { status, rowCount, failedRows, outbox, unmatchedRows } = row;
  return (
    <TwoLines
      main={<DeliveryChip of={{ status, outbox, hasUnmatchedRows: !!unmatchedRows }} />}
      note={
        rowCount !== null &&
        describeRows(row) +
          (failedRows ? `, ${formatNumber(failedRows)} refused` : '') +
          (unmatchedRows ? `, ${formatNumber(unmatchedRows)} unmatched` : '')
      }
    />
  );
}

/** A run with several sections has a stored result, and so a hash, for each. */
function digestCell({ sha256, sections }: Evidence): ReactNode {
  if (sections.length <= 1) return sha256 ? <Digest value={sha256} /> : '-';
  return (
    <Stack component="ol" spacing={0.75} sx={{ m: 0, p: 0, listStyle: 'none' }}>
      {sections.map((section, index) => (
        <li key={index}>
          <Typography component="div" variant="caption" sx={{ color: 'text.secondary' }}>
            {section.title}, {formatCount(section.rowCount, 'row')}
          </Typography>
          <Digest value={section.sha256} />
        </li>
      ))}
    </Stack>
  );
}

const Col = DataTable.Col<Evidence>;

export function EvidenceView(): ReactElement {
  const { get, set, resource, personId, period } = useFilters();
  const showAll = (): void => set({ id: '' });
  const filters = (
    <>
      <SelectFilter source="kind" label="Kind" all="All Kinds" labels={KINDS} />
      {get('id') && <Chip label="One record only" onClick={showAll} onDelete={showAll} />}
    </>
  );
  return (
    <>
      <FilterCard pickers={{ resource: 'Resource', person: 'Done by' }} />
      <AuditPanel
        title="Evidence"
        subtitle="The SHA-256 is of the uploaded file, or of the stored result from which a run's CSV, Excel and PDF files are made"
        resource="audit/evidence"
        filter={{ ...resource, ...period, actorId: personId, id: get('id'), kind: get('kind') }}
        search="Search evidence"
        filters={filters}
      >
        <ListTable label="Evidence" empty="No run, delivery or upload matches">
          <Col label="When" source="at" render={whenCell} />
          <Col label="What" width="20%" render={whatCell} />
          <Col label="Parameters" render={(row) => <Parameters row={row} />} />
          <Col label="Outcome" render={outcomeCell} />
          <Col label="SHA-256" render={digestCell} />
        </ListTable>
      </AuditPanel>
    </>
  );
}
