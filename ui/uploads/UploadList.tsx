import TableChartOutlined from '@mui/icons-material/TableChartOutlined';
import { Box, Card, Stack, Typography } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { useCanAccess, useListContext } from 'react-admin';
import type { Upload } from '../../contracts/uploads.ts';
import { BatchList } from '../batches/BatchList.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { CreateAction, DeleteDialog, type RecordProps } from '../components/record-dialogs.tsx';
import { EmptyState } from '../components/States.tsx';
import { FilterBar, SearchFilter } from '../lists/filters.tsx';
import { ListContent, PagedList } from '../lists/PagedList.tsx';
import { ConfigurationDialog } from './configuration/ConfigurationDialog.tsx';
import { UploadDialog } from './loading/UploadDialog.tsx';
import { type UploadAction, UploadCard } from './UploadCard.tsx';

function DeleteUploadDialog({ record: upload, onClose }: RecordProps<Upload>): ReactElement {
  return (
    <DeleteDialog
      resource="master-upload"
      id={upload.id}
      success="Upload configuration deleted successfully!"
      askReason
      title={`Delete ${upload.name}`}
      message="Are you sure you want to delete this upload configuration? This action cannot be undone."
      onClose={onClose}
    >
      <Typography variant="body2" color="textSecondary">
        The table {upload.tableName}, its rows and the upload history all stay.
      </Typography>
    </DeleteDialog>
  );
}

const DIALOGS = { upload: UploadDialog, edit: ConfigurationDialog, delete: DeleteUploadDialog };
const SEARCH_FROM = 7;
const CARD_GRID = {
  display: 'grid',
  gap: 2,
  gridTemplateColumns: 'repeat(auto-fill, minmax(min(330px, 100%), 1fr))',
};

function UploadCards(): ReactElement {
  const { data, total = 0, filterValues } = useListContext<Upload>();
  const { canAccess: mayCreate } = useCanAccess({ resource: 'master-upload', action: 'create' });
  const [opened, setOpened] = useState<{ action: UploadAction; upload: Upload } | null>(null);
  const Dialog = opened && DIALOGS[opened.action];
  // A few cards need no search. Once it is there it stays, however few of them it finds.
  const [hasSearch, setHasSearch] = useState(false);
  if (!hasSearch && total >= SEARCH_FROM) setHasSearch(true);

  const advice = mayCreate
    ? 'Create one to map the columns of a spreadsheet to a table.'
    : 'An administrator can create one, or grant you access.';
  const empty = filterValues.q
    ? { title: 'No upload configuration matches' }
    : { title: 'No upload configurations yet', description: advice };
  return (
    <div>
      {hasSearch && (
        <FilterBar bare>
          <SearchFilter label="Search uploads" />
        </FilterBar>
      )}
      <ListContent<Upload>
        empty={
          <Card>
            <EmptyState icon={<TableChartOutlined />} {...empty} />
          </Card>
        }
      >
        {(uploads) => (
          <Box sx={CARD_GRID}>
            {uploads.map((upload) => (
              <UploadCard
                key={upload.id}
                upload={upload}
                onAction={(action) => setOpened({ action, upload })}
              />
            ))}
          </Box>
        )}
      </ListContent>
      {Dialog && (
        <Dialog
          record={data?.find(({ id }) => id === opened.upload.id) ?? opened.upload}
          onClose={() => setOpened(null)}
        />
      )}
    </div>
  );
}

export default function UploadList(): ReactElement {
  return (
    <>
      <PageHeader
        title="Master Upload"
        subtitle="Load spreadsheets into database tables. Every row is checked, and nothing is guessed."
        actions={
          <CreateAction
            resource="master-upload"
            label="Create Upload"
            dialog={(close) => <ConfigurationDialog onClose={close} />}
          />
        }
      />
      <Stack sx={{ gap: 3 }}>
        {/* The address holds the state of one list, and that is the history's. */}
        <PagedList
          resource="master-upload"
          sort={{ field: 'createdAt', order: 'ASC' }}
          perPage={24}
          disableSyncWithLocation
        >
          <UploadCards />
        </PagedList>
        <BatchList />
      </Stack>
    </>
  );
}
