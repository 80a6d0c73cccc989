import { type ReactElement, useState } from 'react';
import { useNotify } from 'react-admin';
import { type Upload, uploadInput } from '../../../contracts/uploads.ts';
import { useSave } from '../../api/useSave.ts';
import { FormDialog } from '../../components/FormDialog.tsx';
import { ConfigurationInputs } from './ConfigurationInputs.tsx';
import { BLANK_DRAFT, bodyOf, type Draft, draftOf } from './draft.ts';

/** Left out of an edit that did not touch them, so that someone else's change to them stands. */
const UNTOUCHED_COLUMNS = { columnMapping: undefined, validationRules: undefined };

function columnsKey(draft: Draft): string {
  return JSON.stringify([draft.columnMapping, bodyOf(draft).validationRules]);
}

interface Props {
  /** Without one, the dialog creates. */
  upload?: Upload;
  onClose: () => void;
}

export function ConfigurationDialog({ upload, onClose }: Props): ReactElement {
  const notify = useNotify();
  const save = useSave('master-upload', upload);
  const [opened] = useState(() => (upload ? draftOf(upload) : BLANK_DRAFT));

  async function submit(body: object, draft: Draft): Promise<void> {
    const sameColumns = columnsKey(draft) === columnsKey(opened);
    await save(sameColumns ? { ...body, ...UNTOUCHED_COLUMNS } : body);
    notify(`Upload configuration ${upload ? 'updated' : 'created'} successfully!`, {
      type: 'success',
    });
  }

  return (
    <FormDialog<Draft, object>
      size="md"
      title={upload ? 'Edit Upload Configuration' : 'Create Upload Configuration'}
      submitLabel={upload ? 'Update Upload' : 'Create Upload'}
      schema={uploadInput}
      defaultValues={opened}
      toInput={bodyOf}
      onSubmit={submit}
      onClose={onClose}
    >
      <ConfigurationInputs upload={upload} />
    </FormDialog>
  );
}
