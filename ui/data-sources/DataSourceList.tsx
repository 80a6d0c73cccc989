import Add from '@mui/icons-material/Add';
import Button from '@mui/material/Button';
import Stack from '@mui/material/Stack';
import type { ReactElement } from 'react';
import type { DataSource } from '../../contracts/data-sources.ts';
import { PageHeader } from '../components/PageHeader.tsx';
import { useCreateDialog } from '../components/useCreateDialog.ts';
import { ListContent, PagedList } from '../lists/PagedList.tsx';
import { DataSourceCard } from './DataSourceCard.tsx';
import { DataSourceDialog } from './DataSourceDialog.tsx';

export default function DataSourceList(): ReactElement {
  const adding = useCreateDialog();
  return (
    <>
      <PageHeader
        title="Data Sources"
        subtitle="The databases that reports read and uploads fill."
        actions={
          <Button variant="contained" startIcon={<Add />} onClick={adding.open}>
            Add Data Source
          </Button>
        }
      />
      <PagedList resource="data-sources" sort={{ field: 'createdAt', order: 'ASC' }}>
        {/* The built-in source is always there. */}
        <ListContent<DataSource> empty={null}>
          {(sources) => (
            <Stack spacing={2}>
              {sources.map((source) => (
                <DataSourceCard key={source.id} source={source} />
              ))}
            </Stack>
          )}
        </ListContent>
      </PagedList>
      {adding.isOpen && <DataSourceDialog onClose={adding.close} />}
    </>
  );
}
