import type { ReactElement } from 'react';
import { useDataProvider, useNotify } from 'react-admin';
import { grantAccess } from '../../contracts/grants.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import { GrantInputs, type GrantValues } from './GrantInputs.tsx';

const DEFAULTS: GrantValues = {
  userId: null,
  resourceType: 'auto_mail',
  resourceId: null,
  accessLevel: 'read',
  expiresAt: '',
  reason: '',
};

function toInput(values: GrantValues): object {
  return {
    ...values,
    userId: values.userId?.id,
    resourceId: values.resourceId?.id,
    // What is not a date goes on as typed, for the contract to refuse.
    expiresAt: values.expiresAt ? (new Date(values.expiresAt).toJSON() ?? values.expiresAt) : null,
    reason: values.reason || null,
  };
}

export function GrantDialog({ onClose }: { onClose: () => void }): ReactElement {
  const dataProvider = useDataProvider();
  const notify = useNotify();
  return (
    <FormDialog
      title="Grant Access"
      subtitle="This replaces any grant that the user already has on the resource."
      schema={grantAccess}
      defaultValues={DEFAULTS}
      toInput={toInput}
      submitLabel="Grant Access"
      onClose={onClose}
      onSubmit={async (data) => {
        await dataProvider.create('admin/access', { data });
        notify('Access granted successfully!', { type: 'success' });
      }}
    >
      <GrantInputs />
    </FormDialog>
  );
}
