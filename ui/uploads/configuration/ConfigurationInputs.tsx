import Divider from '@mui/material/Divider';
import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';
import type { DatabaseSchema, DataSource } from '../../../contracts/data-sources.ts';
import { MAX_PAGE_SIZE } from '../../../contracts/limits.ts';
import { useApi } from '../../api/useApi.ts';
import { usePagedList } from '../../api/usePagedList.ts';
import { CheckboxInput, InputRow, SelectInput, TextInput } from '../../components/Inputs.tsx';
import { LoadingInputs } from './LoadingInputs.tsx';
import { RulesEditor } from './RulesEditor.tsx';
import { SampleFile } from './SampleFile.tsx';
import { findTable } from './suggestions.ts';
import { TableColumns } from './TableColumns.tsx';
import { TableNameInput } from './TableNameInput.tsx';
import { useDraft } from './useDraft.ts';

function Section({ title }: { title: string }): ReactElement {
  return (
    <>
      <Divider sx={{ mt: 0.5 }} />
      <Typography variant="h3">{title}</Typography>
    </>
  );
}

export function ConfigurationInputs({ isNew }: { isNew: boolean }): ReactElement {
  const [draft] = useDraft();
  const { data: sources = [] } = usePagedList<DataSource>('admin/data-sources', {
    perPage: MAX_PAGE_SIZE,
  });
  const schema = useApi<DatabaseSchema>(`/admin/data-sources/${draft.dataSourceId}/schema`);
  const tables = schema.data?.tables ?? [];
  const table = findTable(tables, draft.tableName);
  const offerTable = draft.createTable || (!table && draft.tableName.trim() !== '');
  const tableHelp = isNew ? 'Choose a table, or name a new one' : 'Choose a table';

  return (
    <>
      {isNew && <SampleFile tables={tables} />}
      <InputRow>
        <TextInput name="name" label="Upload Name" autoFocus />
        {sources.length > 1 && (
          <SelectInput
            name="dataSourceId"
            label="Data Source"
            choices={sources.map(({ id, name }) => ({ value: id, label: name }))}
          />
        )}
        <TableNameInput
          tables={tables}
          helperText={schema.error ? `No tables to offer: ${schema.error.message}` : tableHelp}
        />
      </InputRow>
      {isNew && offerTable && (
        <CheckboxInput
          name="createTable"
          label="Create this table"
          helperText="It gets the mapped columns, with the data types chosen below."
        />
      )}
      <TextInput
        name="columnMapping"
        label="Column Mapping"
        multiline
        minRows={2}
        maxRows={8}
        placeholder="Product Name:product_name, Price:price"
        helperText='Comma-separated pairs of Display Name:db_column. Put a title that holds a comma or a colon in "double quotes".'
      />
      {table && <TableColumns table={table} />}
      <Section title="Validation Rules" />
      <RulesEditor table={table} />
      <Section title="Loading" />
      <LoadingInputs />
      <Section title="Access" />
      <InputRow>
        <CheckboxInput
          name="restricted"
          label="Restricted"
          helperText="Users need a grant: read to see it, execute to upload."
        />
        <CheckboxInput
          name="isActive"
          label="Active"
          helperText="An inactive upload takes no files."
        />
      </InputRow>
    </>
  );
}
