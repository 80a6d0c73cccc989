import { TextField } from '@mui/material';
import type { ReactElement } from 'react';
import { TextInput, useNotify } from 'react-admin';
import { useFormContext } from 'react-hook-form';
import {
  createDestination,
  type Destination,
  DESTINATION_LABELS,
  type DestinationType,
} from '../../contracts/destinations.ts';
import { useSave } from '../api/hooks.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import { InputRow, useField } from '../components/Inputs.tsx';
import type { EditorProps } from '../components/record-dialogs.tsx';
import { draftOf, inputOf } from './draft.ts';
import { SettingsInputs } from './SettingsInputs.tsx';

function TypeInput(): ReactElement {
  const { value, onChange } = useField<DestinationType>('type');
  const { clearErrors } = useFormContext();
  return (
    <TextField
      select
      fullWidth
      label="Type"
      value={value}
      onChange={(event) => {
        onChange(event.target.value as DestinationType);
        clearErrors();
      }}
      slotProps={{ select: { native: true } }}
    >
      {Object.entries(DESTINATION_LABELS).map(([type, label]) => (
        <option key={type} value={type}>
          {label}
        </option>
      ))}
    </TextField>
  );
}

type Props = EditorProps<Destination> & {
  /** An SFTP destination was saved, and its server's host key is still to be confirmed. */
  onUnconfirmed: (saved: Destination) => void;
};

export function DestinationDialog({ record, onUnconfirmed, onClose }: Props): ReactElement {
  const save = useSave('destinations', record);
  const notify = useNotify();

  async function submit(body: object): Promise<void> {
    const saved = await save(body);
    if (saved.type === 'sftp' && !saved.hostKey) return onUnconfirmed(saved);
    const done = `Destination ${record ? 'updated' : 'added'}. Use Test to check that it works.`;
    notify(done, { type: 'success' });
  }

  return (
    <FormDialog
      title={record ? 'Edit Destination' : 'Add Destination'}
      subtitle={record && DESTINATION_LABELS[record.type]}
      schema={createDestination}
      defaultValues={draftOf(record)}
      toInput={inputOf}
      submitLabel={record ? 'Save' : 'Add Destination'}
      onClose={onClose}
      onSubmit={submit}
    >
      <InputRow>
        <TextInput source="name" label="Name" autoFocus />
        {!record && <TypeInput />}
      </InputRow>
      <SettingsInputs destination={record} />
    </FormDialog>
  );
}
