import type { ReactElement } from 'react';
import { useDataProvider, useNotify } from 'react-admin';
import { type Grant, grantAccess, grantMessages } from '../../contracts/grants.ts';
import { refreshAll } from '../api/query-client.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import { HolderInputs, TermsInputs } from './GrantInputs.tsx';
import { expiryOf, findGrant, type GrantValues, termsOf } from './held-grant.ts';

function valuesOf(grant: Grant | null): GrantValues {
  return {
    userId: grant?.userId ?? null,
    resourceType: grant?.resourceType ?? 'auto_mail',
    resourceId: grant?.resourceId ?? null,
    ...termsOf(grant),
    held: grant,
  };
}

function toInput(values: GrantValues): object {
  return {
    ...values,
    expiresAt: expiryOf(values),
    reason: values.reason || null,
  };
}

interface Props {
  editing?: Grant;
  onClose: () => void;
}

export function GrantDialog({ editing, onClose }: Props): ReactElement {
  const dataProvider = useDataProvider();
  const notify = useNotify();
  return (
    <FormDialog
      title={editing ? 'Edit Access' : 'Grant Access'}
      subtitle={
        editing
          ? `${editing.userName} on ${editing.resourceName}`
          : 'This replaces any grant that the user already has on the resource.'
      }
      schema={grantAccess}
      defaultValues={valuesOf(editing ?? null)}
      toInput={toInput}
      submitLabel={editing ? 'Save' : 'Grant Access'}
      onClose={onClose}
      onSubmit={async (data, { held }) => {
        const current = await findGrant(dataProvider, data.userId, data.resourceId);
        if (current?.id !== held?.id || current?.grantedAt !== held?.grantedAt) {
          refreshAll();
          throw new Error(current ? grantMessages.otherTerms : grantMessages.revokedMeanwhile);
        }
        await dataProvider.create('access-control', { data });
        notify(`Access ${editing ? 'updated' : 'granted'} successfully!`, { type: 'success' });
      }}
    >
      {!editing && <HolderInputs />}
      <TermsInputs isEdit={editing !== undefined} />
    </FormDialog>
  );
}
