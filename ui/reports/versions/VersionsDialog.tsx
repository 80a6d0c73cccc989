import Button from '@mui/material/Button';
import { type ReactElement, useState } from 'react';
import { useGetOne, useListController } from 'react-admin';
import { MAX_PAGE_SIZE } from '../../../contracts/limits.ts';
import type {
  InstantReport,
  InstantReportVersion,
  ReportKind,
} from '../../../contracts/reports.ts';
import { Modal } from '../../components/Modal.tsx';
import { Loaded } from '../../components/States.tsx';
import { listSettings, RowsPagination } from '../../lists/PagedList.tsx';
import { useDataSources } from '../form/useDataSources.ts';
import { RESOURCES } from '../kinds.ts';
import { changesBetween } from './changes.ts';
import { RestoreDialog } from './RestoreDialog.tsx';
import { VersionEntry } from './VersionEntry.tsx';

interface Props {
  kind: ReportKind;
  report: InstantReport;
  onClose: () => void;
}

export function VersionsDialog({ kind, report: opened, onClose }: Props): ReactElement {
  const resource = `${RESOURCES[kind]}/${opened.id}`;
  const report = useGetOne<InstantReport>(RESOURCES[kind], { id: opened.id }).data ?? opened;
  const list = useListController<InstantReportVersion>(
    listSettings({
      resource: `${resource}/versions`,
      sort: { field: 'version', order: 'DESC' },
      perPage: MAX_PAGE_SIZE,
      disableSyncWithLocation: true,
    }),
  );
  const { total = 0 } = list;
  const sources = useDataSources();
  const [restoring, setRestoring] = useState<InstantReportVersion>();

  function show(
    entry: InstantReportVersion,
    index: number,
    all: InstantReportVersion[],
  ): ReactElement {
    const rank = (list.page - 1) * list.perPage + index;
    const changes = changesBetween(all[index + 1], entry, sources);
    return (
      <VersionEntry
        key={entry.id}
        entry={entry}
        changes={changes}
        summary={rank === total - 1 ? 'Created' : changes.map(({ label }) => label).join(', ')}
        isCurrent={rank === 0}
        onRestore={rank > 0 && report.can.write ? () => setRestoring(entry) : undefined}
      />
    );
  }

  const close = (
    <Button variant="outlined" onClick={onClose}>
      Close
    </Button>
  );
  return (
    <Modal title="Versions" subtitle={report.name} size="md" actions={close} onClose={onClose}>
      <Loaded query={list}>{(versions) => <div>{versions.map(show)}</div>}</Loaded>
      <RowsPagination {...list} total={total} />
      {restoring && (
        <RestoreDialog
          kind={kind}
          report={report}
          entry={restoring}
          onClose={() => setRestoring(undefined)}
        />
      )}
    </Modal>
  );
}
