import Divider from '@mui/material/Divider';
import Typography from '@mui/material/Typography';
import { type ReactElement, useEffect } from 'react';
import { useFormContext } from 'react-hook-form';
import type { DatabaseSchema, DataSource } from '../../../contracts/data-sources.ts';
import { MAX_PAGE_SIZE } from '../../../contracts/limits.ts';
import type { Upload } from '../../../contracts/uploads.ts';
import { useApi } from '../../api/useApi.ts';
import { usePagedList } from '../../api/usePagedList.ts';
import { CheckboxInput, InputRow, SelectInput, TextInput } from '../../components/Inputs.tsx';
import type { Draft } from './draft.ts';
import { LoadingInputs } from './LoadingInputs.tsx';
import { MappingInput } from './MappingInput.tsx';
import { ReadingInputs } from './ReadingInputs.tsx';
import { RulesEditor } from './RulesEditor.tsx';
import { SampleFile } from './SampleFile.tsx';
import { findTable, withTable } from './suggestions.ts';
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
  const { data: sources = [] } = usePagedList<DataSource>('admin/data-sources', {
    perPage: MAX_PAGE_SIZE,
  });
  const schema = useApi<DatabaseSchema>(`/admin/data-sources/${draft.dataSourceId}/schema`);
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
          helperText={schema.error ? `No tables to offer: ${schema.error.message}` : help}
        />
      </InputRow>
      {isNew && offerTable && (
        <CheckboxInput
          name="createTable"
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
      <ReadingInputs />
    </>
  );
}
