import { Stack } from '@mui/material';
import type { ReactElement } from 'react';
import type { RehearsedContent, RehearsedMail } from '../../contracts/rehearsals.ts';
import { useApi } from '../api/hooks.ts';
import { withQuery } from '../api/request.ts';
import { apiPath } from '../api/resources.ts';
import { DownloadButton } from '../components/buttons.tsx';
import { Facts } from '../components/Facts.tsx';
import { ViewDialog } from '../components/record-dialogs.tsx';
import { Loaded } from '../components/States.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { MessageBody } from '../outbox/MessageDialog.tsx';

const FILE = { whiteSpace: 'normal', overflowWrap: 'anywhere', textAlign: 'left' };

/** A mail has a CSV file for each section, in their order. */
function Files({ path, names }: { path: string; names: string[] }): ReactElement {
  const formats = names.map((name) => name.slice(name.lastIndexOf('.') + 1));
  function addressOf(index: number): string {
    const format = formats[index];
    const section = formats.slice(0, index).filter((earlier) => earlier === format).length;
    return withQuery(`${path}/download`, { format, ...(format === 'csv' && { section }) });
  }
  return (
    <Stack direction="row" role="group" aria-label="Attachments">
      {names.map((name, index) => (
        <DownloadButton key={index} path={addressOf(index)} variant="outlined" sx={FILE}>
          {name}
        </DownloadButton>
      ))}
    </Stack>
  );
}

interface Props {
  /** The list of the rehearsal's mails. */
  resource: string;
  mail: RehearsedMail;
  onClose: () => void;
}

export function RehearsedMailDialog({ resource, mail, onClose }: Props): ReactElement {
  const path = apiPath(resource, mail.id);
  const query = useApi<RehearsedContent>(path, { staleTime: 'static', gcTime: 0 });
  const headers = { To: mail.to, CC: mail.cc, BCC: mail.bcc, 'Not allowed': mail.notAllowed };
  const facts = Object.entries(headers).filter(([, addresses]) => addresses.length > 0);
  return (
    <ViewDialog
      title={mail.subject || '(No subject)'}
      subtitle={<StatusChip status="warning" label="A rehearsal: not sent" />}
      size="md"
      onClose={onClose}
    >
      <Facts facts={facts.map(([name, addresses]) => [name, addresses.join(', ')])} />
      <Loaded query={query}>
        {({ attachments, text, html }) => (
          <>
            {attachments.length > 0 && <Files path={path} names={attachments} />}
            <MessageBody text={text} html={html} />
          </>
        )}
      </Loaded>
    </ViewDialog>
  );
}
