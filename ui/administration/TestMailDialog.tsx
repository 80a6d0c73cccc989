import type { ReactElement } from 'react';
import { TextInput, useNotify } from 'react-admin';
import { testMailRequest } from '../../contracts/outbox.ts';
import { useActions } from '../api/data-provider.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { FormDialog } from '../components/FormDialog.tsx';

export function TestMailDialog({ onClose }: { onClose: () => void }): ReactElement {
  const { user } = useCurrentUser();
  const { sendTestMail } = useActions();
  const notify = useNotify();

  async function send(body: object): Promise<void> {
    const { status, to, error } = await sendTestMail(body);
    if (status === 'failed') throw new Error(`The test mail was not sent: ${error}`);
    if (status === 'sent')
      notify(`The mail server accepted the test mail for ${to}.`, { type: 'success' });
    else notify('No mail server is set up, so the test mail is in the outbox.', { type: 'info' });
  }

  return (
    <FormDialog
      title="Send a Test Mail"
      size="xs"
      schema={testMailRequest}
      defaultValues={{ to: user.email }}
      submitLabel="Send"
      onSubmit={send}
      onClose={onClose}
    >
      <TextInput source="to" label="To" type="email" autoFocus />
    </FormDialog>
  );
}
