import Add from '@mui/icons-material/Add';
import Button from '@mui/material/Button';
import Stack from '@mui/material/Stack';
import type { ReactElement } from 'react';
import type { DataSource } from '../../contracts/data-sources.ts';
import { usePagedList } from '../api/usePagedList.ts';
import { PageHeader } from '../components/PageHeader.tsx';
import { Pager } from '../components/Pager.tsx';
import { Loaded } from '../components/States.tsx';
import { useCreateDialog } from '../components/useCreateDialog.ts';
import { DataSourceCard } from './DataSourceCard.tsx';
import { DataSourceDialog } from './DataSourceDialog.tsx';

export default function DataSourcesPage(): ReactElement {
  const adding = useCreateDialog();
  const list = usePagedList<DataSource>('admin/data-sources');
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
      <Loaded query={list}>
        {(sources) => (
          <Stack spacing={2}>
            {sources.map((source) => (
              <DataSourceCard key={source.id} source={source} />
            ))}
            <Pager {...list} />
          </Stack>
        )}
      </Loaded>
      {adding.isOpen && <DataSourceDialog onClose={adding.close} />}
    </>
  );
}
