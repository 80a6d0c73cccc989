import TableChartOutlined from '@mui/icons-material/TableChartOutlined';
import { Box, Card, Stack, Typography } from '@mui/material';
import { type ReactElement, type ReactNode, useState } from 'react';
import { useCanAccess, useListContext } from 'react-admin';
import { useSearchParams } from 'react-router';
import type { Upload } from '../../contracts/uploads.ts';
import { AUTOMATIC } from '../api/automatic-sort.ts';
import { BatchList } from '../batches/BatchList.tsx';
import { EmptyView, ViewSwitcher } from '../catalogue/ViewSwitcher.tsx';
import { PageHeader } from '../components/PageHeader.tsx';
import { CreateAction, DeleteDialog, type RecordProps } from '../components/record-dialogs.tsx';
import { EmptyState } from '../components/States.tsx';
import { EmptyFolder } from '../folders/EmptyFolder.tsx';
import { FiledList } from '../folders/FiledList.tsx';
import { useFiling } from '../folders/filing-context.ts';
import { NewFolderButton } from '../folders/FolderActions.tsx';
import { FilterBar, SearchFilter } from '../lists/filters.tsx';
import { ListContent } from '../lists/PagedList.tsx';
import {
  ConfigurationDialog,
  NewConfigurationDialog,
} from './configuration/ConfigurationDialog.tsx';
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

/** A few cards in no folder need no search. Once it is there it stays, however few it finds. */
function UploadSearch(): ReactNode {
  const { total = 0, filterValues } = useListContext();
  const { tree } = useFiling();
  const [isShown, setShown] = useState(Boolean(filterValues.q));
  if (!isShown && (total >= SEARCH_FROM || tree.all.length > 0)) setShown(true);
  if (!isShown) return null;
  return (
    <FilterBar bare>
      <SearchFilter label="Search uploads" />
      <ViewSwitcher />
    </FilterBar>
  );
}

function UploadCards(): ReactElement {
  const { data, filterValues } = useListContext<Upload>();
  const { canAccess: mayCreate } = useCanAccess({ resource: 'master-upload', action: 'create' });
  const [opened, setOpened] = useState<{ action: UploadAction; upload: Upload } | null>(null);
  const Dialog = opened && DIALOGS[opened.action];

  const advice = mayCreate
    ? 'Create one to map the columns of a spreadsheet to a table.'
    : 'An administrator can create one, or grant you access.';
  const empty = filterValues.q
    ? { title: 'No upload configuration matches' }
    : { title: 'No upload configurations yet', description: advice };
  const none = (
    <Card>
      <EmptyState icon={<TableChartOutlined />} {...empty} />
    </Card>
  );
  return (
    <div>
      <ListContent<Upload> empty={<EmptyView otherwise={<EmptyFolder otherwise={none} />} />}>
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
  // A favourite's link on the dashboard starts the search.
  const wanted = useSearchParams()[0].get('find');
  return (
    <>
      <PageHeader
        title="Master Upload"
        subtitle="Load spreadsheets into database tables. Every row is checked, and nothing is guessed."
        actions={
          <>
            <NewFolderButton />
            <CreateAction
              resource="master-upload"
              label="Create Upload"
              dialog={(close) => <NewConfigurationDialog onClose={close} />}
            />
          </>
        }
      />
      <Stack sx={{ gap: 3 }}>
        {/* The address holds the state of one list, and that is the history's. */}
        <FiledList
          type="master_upload"
          filters={<UploadSearch />}
          sort={{ field: AUTOMATIC, order: 'ASC' }}
          filterDefaultValues={wanted ? { q: wanted } : undefined}
          perPage={24}
          disableSyncWithLocation
        >
          <UploadCards />
        </FiledList>
        <BatchList />
      </Stack>
    </>
  );
}
