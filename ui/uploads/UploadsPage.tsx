import AddIcon from '@mui/icons-material/Add';
import TableChartOutlined from '@mui/icons-material/TableChartOutlined';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Card from '@mui/material/Card';
import Stack from '@mui/material/Stack';
import { type ReactElement, useState } from 'react';
import type { Upload } from '../../contracts/uploads.ts';
import { usePagedList } from '../api/usePagedList.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { SearchField } from '../components/Filters.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { Pager } from '../components/Pager.tsx';
import { EmptyState, Loaded } from '../components/States.tsx';
import { useCreateDialog } from '../components/useCreateDialog.ts';
import { ConfigurationDialog } from './configuration/ConfigurationDialog.tsx';
import { DeleteUploadDialog } from './DeleteUploadDialog.tsx';
import { UploadHistory } from './history/UploadHistory.tsx';
import { UploadDialog } from './loading/UploadDialog.tsx';
import { type UploadAction, UploadCard } from './UploadCard.tsx';

const DIALOGS = { upload: UploadDialog, edit: ConfigurationDialog, delete: DeleteUploadDialog };
const SEARCH_FROM = 7;
const CARD_GRID = {
  display: 'grid',
  gap: 2,
  gridTemplateColumns: 'repeat(auto-fill, minmax(min(320px, 100%), 1fr))',
};

function NoUploads({ searched }: { searched: boolean }): ReactElement {
  const mayConfigure = useCurrentUser().may('configureUploads');
  const advice = mayConfigure
    ? 'Create one to map the columns of a spreadsheet to a table.'
    : 'An administrator can create one, or grant you access.';
  return (
    <Card>
      <EmptyState
        icon={<TableChartOutlined />}
        title={searched ? 'No upload configuration matches' : 'No upload configurations yet'}
        description={searched ? undefined : advice}
      />
    </Card>
  );
}

export default function UploadsPage(): ReactElement {
  const mayConfigure = useCurrentUser().may('configureUploads');
  const create = useCreateDialog();
  const [q, setQ] = useState<string>();
  const [opened, setOpened] = useState<{ action: UploadAction; upload: Upload } | null>(null);
  const list = usePagedList<Upload>('uploads', { filter: { q }, perPage: 24 });
  const Dialog = opened && DIALOGS[opened.action];

  return (
    <>
      <PageHeader
        title="Master Upload"
        subtitle="Load spreadsheets into database tables. Every row is checked, and nothing is guessed."
        actions={
          mayConfigure && (
            <Button variant="contained" startIcon={<AddIcon />} onClick={create.open}>
              Create Upload
            </Button>
          )
        }
      />
      <Stack sx={{ gap: 3 }}>
        {(q !== undefined || list.total >= SEARCH_FROM) && (
          <Stack direction="row" sx={{ mb: -1 }}>
            <SearchField label="Search uploads" value={q ?? ''} onChange={setQ} />
          </Stack>
        )}
        <Loaded query={list}>
          {(uploads) =>
            uploads.length === 0 ? (
              <NoUploads searched={Boolean(q)} />
            ) : (
              <Box sx={CARD_GRID}>
                {uploads.map((upload) => (
                  <UploadCard
                    key={upload.id}
                    upload={upload}
                    onAction={(action) => setOpened({ action, upload })}
                  />
                ))}
              </Box>
            )
          }
        </Loaded>
        <Pager {...list} />
        <UploadHistory />
      </Stack>
      {mayConfigure && create.isOpen && <ConfigurationDialog onClose={create.close} />}
      {Dialog && (
        <Dialog
          upload={list.data?.find(({ id }) => id === opened.upload.id) ?? opened.upload}
          onClose={() => setOpened(null)}
        />
      )}
    </>
  );
}
