import { Alert, Box, Button, Stack } from '@mui/material';
import { useMutation } from '@tanstack/react-query';
import { type ReactElement, type ReactNode, useState } from 'react';
import type { DataSource, DataSourceTest } from '../../contracts/data-sources.ts';
import { useActions } from '../api/data-provider.ts';
import { IconAction } from '../components/buttons.tsx';
import { Facts } from '../components/Facts.tsx';
import { DIALECT_LABELS } from '../components/labels.ts';
import { PageHeader } from '../components/PageHeader.tsx';
import { Panel } from '../components/Panel.tsx';
import { CreateAction, DeleteDialog } from '../components/record-dialogs.tsx';
import { Warnings } from '../components/States.tsx';
import { ListContent, PagedList } from '../lists/PagedList.tsx';
import { MONOSPACE } from '../theme/palette.ts';
import { DataSourceDialog } from './DataSourceDialog.tsx';

function TestOutcome({ result }: { result?: DataSourceTest }): ReactNode {
  if (!result) return null;
  return (
    <>
      {result.ok ? (
        <Alert severity="success">The connection works.</Alert>
      ) : (
        <Alert severity="error">The connection failed: {result.error}</Alert>
      )}
      <Warnings texts={result.warnings} />
    </>
  );
}

const ACCOUNTS = { gridTemplateColumns: '72px 1fr', gap: '8px 0', alignItems: 'baseline' };

function Accounts({ source: { dialect, url, uploadUrl } }: { source: DataSource }): ReactElement {
  const builtIn = dialect === 'sqlite' ? 'The embedded warehouse' : 'The account in the settings';
  const code = (text: string | null): ReactNode =>
    text && <Box sx={{ fontFamily: MONOSPACE, fontSize: 12.5 }}>{text}</Box>;
  const accounts = {
    Reports: code(url) ?? builtIn,
    Uploads: code(uploadUrl) ?? 'The same as for reports',
  };
  return <Facts facts={Object.entries(accounts)} sx={ACCOUNTS} />;
}

function DataSourceCard({ source }: { source: DataSource }): ReactElement {
  const [open, setOpen] = useState<'edit' | 'delete' | null>(null);
  const { testDataSource } = useActions();
  const test = useMutation({ mutationFn: () => testDataSource(source.id) });

  function close(): void {
    setOpen(null);
    test.reset();
  }

  const actions = (
    <>
      <Button
        size="small"
        variant="outlined"
        loading={test.isPending}
        onClick={() => test.mutate()}
      >
        Test
      </Button>
      {!source.builtIn && (
        <div>
          <IconAction label="Edit" onClick={() => setOpen('edit')} />
          <IconAction label="Delete" onClick={() => setOpen('delete')} />
        </div>
      )}
    </>
  );
  const origin = source.builtIn ? ' · built in, and changed with the WAREHOUSE_URL setting' : '';
  return (
    <Panel
      padded
      title={source.name}
      subtitle={DIALECT_LABELS[source.dialect] + origin}
      actions={actions}
    >
      <Stack spacing={1}>
        <Accounts source={source} />
        <TestOutcome
          result={test.error ? { ok: false, error: test.error.message, warnings: [] } : test.data}
        />
      </Stack>
      {open === 'edit' && <DataSourceDialog record={source} onClose={close} />}
      {open === 'delete' && (
        <DeleteDialog
          resource="data-sources"
          id={source.id}
          success="Data source deleted successfully!"
          title="Delete Data Source"
          message={`Are you sure you want to delete "${source.name}"? Almanac forgets the connection. The database itself is not touched.`}
          onClose={close}
        />
      )}
    </Panel>
  );
}

export default function DataSourceList(): ReactElement {
  return (
    <>
      <PageHeader
        title="Data Sources"
        subtitle="The databases that reports read and uploads fill."
        actions={
          <CreateAction
            resource="data-sources"
            label="Add Data Source"
            dialog={(close) => <DataSourceDialog onClose={close} />}
          />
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
    </>
  );
}
