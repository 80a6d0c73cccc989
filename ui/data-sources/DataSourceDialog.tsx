import { Alert } from '@mui/material';
import type { ReactElement } from 'react';
import { TextInput } from 'react-admin';
import { createDataSource, type DataSource } from '../../contracts/data-sources.ts';
import { useSave } from '../api/hooks.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import type { EditorProps } from '../components/record-dialogs.tsx';
import { MONOSPACE } from '../theme/palette.ts';

const URL_INPUT = {
  autoComplete: 'off',
  slotProps: { htmlInput: { spellCheck: false, style: { fontFamily: MONOSPACE, fontSize: 13 } } },
};

export function DataSourceDialog({
  record: source,
  onClose,
}: EditorProps<DataSource>): ReactElement {
  const save = useSave('data-sources', source);
  return (
    <FormDialog
      title={source ? 'Edit Data Source' : 'Add Data Source'}
      subtitle="PostgreSQL, MySQL or MariaDB."
      schema={createDataSource}
      defaultValues={{
        name: source?.name ?? '',
        url: source?.url ?? '',
        uploadUrl: source?.uploadUrl ?? '',
      }}
      toInput={(values) => ({ ...values, uploadUrl: values.uploadUrl.trim() || null })}
      submitLabel={source ? 'Save' : 'Add Data Source'}
      onClose={onClose}
      onSubmit={save}
      success={`Data source ${source ? 'updated' : 'added'}. Use Test to check the connection.`}
    >
      <TextInput source="name" label="Name" autoFocus />
      <TextInput
        source="url"
        label="Connection URL"
        placeholder="postgres://reports:password@db.example.com/sales"
        helperText="For reports. Use an account that may only SELECT. For TLS, add ?sslmode=verify-full."
        {...URL_INPUT}
      />
      <TextInput
        source="uploadUrl"
        label="Upload URL"
        helperText="Optional. A second account, which may write to the tables that uploads fill."
        {...URL_INPUT}
      />
      <Alert severity="info" role="note">
        Passwords are stored encrypted and never shown again.
        {source &&
          ' A URL that you leave as it is keeps its password. If you change it, type the password too.'}
      </Alert>
    </FormDialog>
  );
}
