import DeleteOutlined from '@mui/icons-material/DeleteOutlined';
import Alert from '@mui/material/Alert';
import { type ReactElement, useState } from 'react';
import type { Backup } from '../../contracts/backups.ts';
import { request } from '../api/request.ts';
import { usePagedList } from '../api/usePagedList.ts';
import { ConfirmDialog } from '../components/ConfirmDialog.tsx';
import { DownloadButton } from '../components/DownloadButton.tsx';
import { formatBytes, formatDateTime } from '../components/format.ts';
import { IconAction } from '../components/IconAction.tsx';
import { Pager } from '../components/Pager.tsx';
import { Panel } from '../components/Panel.tsx';
import { Row, Rows } from '../components/Rows.tsx';
import { EmptyState, Loaded } from '../components/States.tsx';
import { TwoLines } from '../components/TwoLines.tsx';

function BackupRow({ backup }: { backup: Backup }): ReactElement {
  const [isDeleting, setDeleting] = useState(false);
  const facts = [
    formatBytes(backup.bytes),
    `by ${backup.createdBy}`,
    backup.includesWarehouse ? 'with the embedded warehouse' : 'without the warehouse',
    !backup.downloadUrl && 'not kept on this server',
  ];
  return (
    <Row>
      <TwoLines main={formatDateTime(backup.createdAt)} note={facts.filter(Boolean).join(' · ')} />
      {backup.downloadUrl && (
        <>
          <DownloadButton path={backup.downloadUrl}>Download</DownloadButton>
          <IconAction label="Delete" onClick={() => setDeleting(true)}>
            <DeleteOutlined />
          </IconAction>
        </>
      )}
      {isDeleting && (
        <ConfirmDialog
          title="Delete Backup"
          message={`Are you sure you want to delete the backup of ${formatDateTime(backup.createdAt)}? This action cannot be undone.`}
          confirmLabel="Delete"
          destructive
          onConfirm={() => request('DELETE', `/admin/backups/${encodeURIComponent(backup.id)}`)}
          onClose={() => setDeleting(false)}
        />
      )}
    </Row>
  );
}

export function Backups(): ReactElement {
  const list = usePagedList<Backup>('admin/backups', { perPage: 5 });
  return (
    <Panel title="Backups">
      <Loaded query={list}>
        {(backups) =>
          backups.length === 0 ? (
            <EmptyState
              title="No backups yet"
              description="Make one, download it, and keep it on another machine."
            />
          ) : (
            <Rows>
              {backups.map((backup) => (
                <BackupRow key={backup.id} backup={backup} />
              ))}
            </Rows>
          )
        }
      </Loaded>
      <Pager {...list} />
      <Alert severity="info" role="note" sx={{ m: 2, mt: 0.5 }}>
        A backup holds neither SECRET_KEY nor an external warehouse. A restore needs the key, so
        keep a copy of it elsewhere, and back up PostgreSQL or MySQL with their own tools.
      </Alert>
    </Panel>
  );
}
