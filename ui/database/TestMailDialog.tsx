import type { ReactElement } from 'react';
import { useNotify } from 'react-admin';
import { testMailRequest, type TestMailResult } from '../../contracts/outbox.ts';
import { request } from '../api/request.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import { TextInput } from '../components/Inputs.tsx';

export function TestMailDialog({ onClose }: { onClose: () => void }): ReactElement {
  const { user } = useCurrentUser();
  const notify = useNotify();

  async function send(body: object): Promise<void> {
    const { status, to, error } = await request<TestMailResult>('POST', '/admin/test-mail', body);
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
      <TextInput name="to" label="To" type="email" autoFocus />
    </FormDialog>
  );
}
