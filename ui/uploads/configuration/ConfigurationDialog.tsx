import { Divider, Typography } from '@mui/material';
import { type ReactElement, type ReactNode, useEffect, useRef, useState } from 'react';
import { BooleanInput, SelectInput, TextInput, useGetList } from 'react-admin';
import { useFormContext, useWatch } from 'react-hook-form';
import type { DatabaseSchema, DataSource } from '../../../contracts/data-sources.ts';
import { MAX_PAGE_SIZE } from '../../../contracts/limits.ts';
import { type Upload, uploadInput } from '../../../contracts/uploads.ts';
import { useApi, useSave } from '../../api/hooks.ts';
import { apiPath } from '../../api/resources.ts';
import { FormDialog } from '../../components/FormDialog.tsx';
import { InputRow } from '../../components/Inputs.tsx';
import type { EditorProps } from '../../components/record-dialogs.tsx';
import { chosenFolder } from '../../folders/folder-choice.ts';
import { FolderInput } from '../../folders/FolderInput.tsx';
import {
  useCurrentFolder,
  useFolderQuery,
  useFolderTree,
  useFollowInto,
} from '../../folders/useFolders.ts';
import { BLANK_DRAFT, bodyOf, type Draft, draftOf, withMapping } from './draft.ts';
import { LoadingInputs, ReadingInputs } from './LoadingInputs.tsx';
import { RulesEditor } from './RulesEditor.tsx';
import { SampleFile } from './SampleFile.tsx';
import { findTable, withTable } from './suggestions.ts';
import { TableColumns, TableNameInput } from './TableInputs.tsx';
import { useDraft } from './useDraft.ts';

const MAPPING_HELP =
  'Comma-separated pairs of Display Name:db_column. Put a title that holds a comma or a colon in "double quotes".';

const RESTRICTED_HELP = 'Users need a grant: read to see it, execute to upload.';
const RESTRICTED_IN_FOLDER = `${RESTRICTED_HELP} Otherwise it is open to everyone, whatever its folder.`;

/** Only a new one is sent with its folder. In an edit, a stale folder would move it back. */
const NEW_UPLOAD = uploadInput.extend(chosenFolder.shape);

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

function folderHelp(isFiled: boolean, isRestricted: boolean): string | undefined {
  if (!isFiled) return undefined;
  return isRestricted
    ? "The folder's grants will cover this upload."
    : 'Unless it is restricted, an upload is open to everyone in any folder.';
}

function UploadFolderInput(): ReactNode {
  const { all } = useFolderTree();
  const [folderId, restricted] = useWatch({ name: ['folderId', 'restricted'] });
  if (all.length === 0) return null;
  const help = folderHelp(folderId !== null, restricted);
  return <FolderInput offersTopLevel folders={all} helperText={help} />;
}

/** `upload` is the configuration that is edited, if it is not a new one. */
function ConfigurationInputs({ upload }: { upload?: Upload }): ReactElement {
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
      {isNew && <UploadFolderInput />}
      <TextInput
        multiline
        source="columnMapping"
        label="Column Mapping"
        minRows={2}
        maxRows={8}
        placeholder="Product Name:product_name, Price:price"
        helperText={MAPPING_HELP}
        onChange={(event) => change(withMapping(draft, event.target.value))}
      />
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
          helperText={upload?.folderId ? RESTRICTED_IN_FOLDER : RESTRICTED_HELP}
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

/** Left out of an edit that did not touch them, so that someone else's change to them stands. */
const UNTOUCHED_COLUMNS = { columnMapping: undefined, validationRules: undefined };

function columnsKey(draft: Draft): string {
  return JSON.stringify([draft.columnMapping, bodyOf(draft).validationRules]);
}

export function ConfigurationDialog(props: EditorProps<Upload>): ReactElement {
  const { record: upload, onClose } = props;
  const save = useSave('master-upload', upload);
  const folderId = useCurrentFolder()?.id ?? null;
  const [opened] = useState(() => (upload ? draftOf(upload) : { ...BLANK_DRAFT, folderId }));
  const followInto = useFollowInto('master_upload');
  const made = useRef<Upload>(undefined);

  async function submit(body: object, draft: Draft): Promise<void> {
    const sameColumns = columnsKey(draft) === columnsKey(opened);
    const saved = await save(sameColumns ? { ...body, ...UNTOUCHED_COLUMNS } : body);
    if (!upload) made.current = saved;
  }
  function close(): void {
    onClose();
    if (made.current) followInto(made.current.folderId);
  }

  return (
    <FormDialog<Draft, object>
      size="md"
      title={upload ? 'Edit Upload Configuration' : 'Create Upload Configuration'}
      submitLabel={upload ? 'Update Upload' : 'Create Upload'}
      schema={upload ? uploadInput : NEW_UPLOAD}
      defaultValues={opened}
      toInput={bodyOf}
      onSubmit={submit}
      success={`Upload configuration ${upload ? 'updated' : 'created'} successfully!`}
      onClose={close}
    >
      <ConfigurationInputs upload={upload} />
    </FormDialog>
  );
}

/** Waits for the folders, since the form starts in the one that is open. */
export function NewConfigurationDialog({ onClose }: { onClose: () => void }): ReactNode {
  return useFolderQuery().isFetched && <ConfigurationDialog onClose={onClose} />;
}
