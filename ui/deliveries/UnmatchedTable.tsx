import type { ReactElement } from 'react';
import { DataTable } from 'react-admin';
import { LISTED_UNMATCHED_KEYS } from '../../contracts/limits.ts';
import { UNMATCHED_CAUSES, type UnmatchedKey } from '../../contracts/splits.ts';
import { formatNumber } from '../components/format.ts';
import { TwoLines } from '../components/Rows.tsx';
import { FIGURE, PlainTable } from '../lists/tables.tsx';

const Col = DataTable.Col<UnmatchedKey>;

export const UNMATCHED_TITLE = 'Rows That Reach Nobody';
export const UNMATCHED_PER_PAGE = 10;

function causeCell({ cause, values }: UnmatchedKey): ReactElement {
  const quoted = values.map((value) => `“${value}”`).join(', ');
  return <TwoLines main={UNMATCHED_CAUSES[cause]} note={quoted} />;
}

export function UnmatchedTable({ keys }: { keys: UnmatchedKey[] }): ReactElement {
  return (
    <PlainTable label={UNMATCHED_TITLE} rows={keys}>
      <Col label="Key" width="35%" render={({ key }) => key || '(empty)'} />
      <Col label="Cause" render={causeCell} />
      <Col label="Rows" {...FIGURE} render={({ rowCount }) => formatNumber(rowCount)} />
    </PlainTable>
  );
}

/** Says so if there may be more keys than are listed. */
export function listLimitNote(listed: number): string | undefined {
  if (listed < LISTED_UNMATCHED_KEYS) return undefined;
  return `The first ${formatNumber(LISTED_UNMATCHED_KEYS)} keys are listed.`;
}
