import type { ReactElement } from 'react';
import { DataTable } from 'react-admin';
import { LISTED_UNMATCHED_KEYS } from '../../contracts/limits.ts';
import { UNMATCHED_CAUSES, type UnmatchedKey } from '../../contracts/splits.ts';
import { apiPath } from '../api/resources.ts';
import { DownloadButton } from '../components/buttons.tsx';
import { formatNumber } from '../components/format.ts';
import { Panel } from '../components/Panel.tsx';
import { TwoLines } from '../components/Rows.tsx';
import { FilterBar, SearchFilter } from '../lists/filters.tsx';
import { PagedList } from '../lists/PagedList.tsx';
import { FIGURE, ListTable } from '../lists/tables.tsx';

type Listed = UnmatchedKey & { id: string };

const Col = DataTable.Col<Listed>;
const PER_PAGE = 10;
const LIMIT_NOTE = `At most ${formatNumber(LISTED_UNMATCHED_KEYS)} keys are listed.`;

export const UNMATCHED_TITLE = 'Rows That Reach Nobody';

function causeCell({ cause, values }: UnmatchedKey): ReactElement {
  const quoted = values.map((value) => `“${value}”`).join(', ');
  return <TwoLines main={UNMATCHED_CAUSES[cause]} note={quoted} />;
}

interface Props {
  /** The resource of deliveries or of rehearsals. */
  source: string;
  id: string;
  rowCount: number;
  note?: string;
}

/** For admins: the keys of a delivery or a rehearsal whose rows go to nobody, and why. */
export function UnmatchedPanel({ source, id, rowCount, note }: Props): ReactElement {
  const resource = `${source}/${encodeURIComponent(id)}/unmatched`;
  const notes = [rowCount > LISTED_UNMATCHED_KEYS && LIMIT_NOTE, note];
  const download = (
    <DownloadButton path={`/api${apiPath(resource)}/download`}>Download List</DownloadButton>
  );
  return (
    <Panel title={UNMATCHED_TITLE} subtitle={notes.filter(Boolean).join(' ')} actions={download}>
      <PagedList<Listed> resource={resource} perPage={PER_PAGE} disableSyncWithLocation>
        {rowCount > 1 && (
          <FilterBar fixedColumns>
            <SearchFilter label="Search keys and values" />
          </FilterBar>
        )}
        <ListTable<Listed>
          label={UNMATCHED_TITLE}
          empty="No key is listed"
          noMatch="No key matches"
        >
          <Col label="Key" width="35%" render={({ key }) => key || '(empty)'} />
          <Col label="Cause" render={causeCell} />
          <Col label="Rows" {...FIGURE} render={(each) => formatNumber(each.rowCount)} />
        </ListTable>
      </PagedList>
    </Panel>
  );
}
