import Divider from '@mui/material/Divider';
import TextField from '@mui/material/TextField';
import Typography from '@mui/material/Typography';
import { type ReactElement, useEffect } from 'react';
import { BooleanInput, SelectInput, TextInput, useGetList } from 'react-admin';
import { useFormContext } from 'react-hook-form';
import type { DatabaseSchema, DataSource } from '../../../contracts/data-sources.ts';
import { MAX_PAGE_SIZE } from '../../../contracts/limits.ts';
import type { Upload } from '../../../contracts/uploads.ts';
import { apiPath } from '../../api/resources.ts';
import { useApi } from '../../api/useApi.ts';
import { InputRow } from '../../components/Inputs.tsx';
import { useField } from '../../components/useField.ts';
import { type Draft, withMapping } from './draft.ts';
import { LoadingInputs } from './LoadingInputs.tsx';
import { ReadingInputs } from './ReadingInputs.tsx';
import { RulesEditor } from './RulesEditor.tsx';
import { SampleFile } from './SampleFile.tsx';
import { findTable, withTable } from './suggestions.ts';
import { TableColumns } from './TableColumns.tsx';
import { TableNameInput } from './TableNameInput.tsx';
import { useDraft } from './useDraft.ts';

const HELP =
  'Comma-separated pairs of Display Name:db_column. Put a title that holds a comma or a colon in "double quotes".';

function MappingInput(): ReactElement {
  const [draft, change] = useDraft();
  const { value, error, ref } = useField('columnMapping');
  return (
    <TextField
      fullWidth
      multiline
      name="columnMapping"
      label="Column Mapping"
      minRows={2}
      maxRows={8}
      placeholder="Product Name:product_name, Price:price"
      value={value}
      onChange={(event) => change(withMapping(draft, event.target.value))}
      inputRef={ref}
      error={error !== undefined}
      helperText={error ?? HELP}
    />
  );
}

function Section({ title }: { title: string }): ReactElement {
  return (
    <>
      <Divider sx={{ mt: 0.5 }} />
      <Typography variant="h3">{title}</Typography>
    </>
  );
}

function tableHelp(isNew: boolean, exists: boolean): string {
  if (!isNew) return 'Choose a table';
  return exists
    ? 'This table exists, and keeps its own column types'
    : 'Choose a table, or name a new one';
}

/** `upload` is the configuration that is edited, if it is not a new one. */
export function ConfigurationInputs({ upload }: { upload?: Upload }): ReactElement {
  const isNew = !upload;
  const { getValues } = useFormContext<Draft>();
  const [draft, change] = useDraft();
  const { data: sources = [] } = useGetList<DataSource>('data-sources', {
    sort: { field: 'createdAt', order: 'ASC' },
    pagination: { page: 1, perPage: MAX_PAGE_SIZE },
  });
  const schema = useApi<DatabaseSchema>(`${apiPath('data-sources', draft.dataSourceId)}/schema`);
  const tables = schema.data?.tables ?? [];
  const table = findTable(tables, draft.tableName);
  const offerTable = !table && draft.tableName.trim() !== '';
  const help = tableHelp(isNew, table !== undefined);
  // The table changes with its name and with the data source, and when the list of tables arrives.
  useEffect(() => change(withTable(getValues(), table)), [table, change, getValues]);

  return (
    <>
      {isNew && <SampleFile tables={tables} />}
      <InputRow>
        <TextInput source="name" label="Upload Name" autoFocus />
        {sources.length > 1 && (
          <SelectInput
            source="dataSourceId"
            label="Data Source"
            isRequired
            choices={sources}
            translateChoice={false}
          />
        )}
        <TableNameInput
          tables={tables}
          helperText={schema.error ? `No tables to offer: ${schema.error.message}` : help}
        />
      </InputRow>
      {isNew && offerTable && (
        <BooleanInput
          source="createTable"
          label="Create this table"
          helperText="It gets the mapped columns, with the data types chosen below."
        />
      )}
      <MappingInput />
      {table && <TableColumns table={table} />}
      <Section title="Validation Rules" />
      <RulesEditor table={table} upload={upload} />
      <Section title="Loading" />
      <LoadingInputs />
      <Section title="Access" />
      <InputRow>
        <BooleanInput
          source="restricted"
          label="Restricted"
          helperText="Users need a grant: read to see it, execute to upload."
        />
        <BooleanInput
          source="isActive"
          label="Active"
          helperText="An inactive upload takes no files."
        />
      </InputRow>
      <ReadingInputs />
    </>
  );
}
