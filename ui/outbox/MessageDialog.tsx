import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import { Fragment, type ReactElement } from 'react';
import type { OutboxMessage } from '../../contracts/outbox.ts';
import { DownloadButton } from '../components/DownloadButton.tsx';
import { formatBytes, formatDateTime } from '../components/format.ts';
import { Modal } from '../components/Modal.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { MessageBody } from './MessageBody.tsx';

function Headers({ message }: { message: OutboxMessage }): ReactElement {
  const { from, to, cc, recipients, createdAt } = message;
  const headers = {
    From: from,
    To: to.join(', '),
    CC: cc.join(', '),
    BCC: recipients.filter((address) => !to.includes(address) && !cc.includes(address)).join(', '),
    Written: formatDateTime(createdAt),
  };
  return (
    <Box
      component="dl"
      sx={{
        display: 'grid',
        gridTemplateColumns: 'auto 1fr',
        gap: '4px 16px',
        m: 0,
        typography: 'body2',
        '& dt': { color: 'text.secondary' },
        '& dd': { m: 0, overflowWrap: 'anywhere' },
      }}
    >
      {Object.entries(headers)
        .filter(([, value]) => value)
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </Box>
  );
}

export function MessageDialog({
  message,
  onClose,
}: {
  message: OutboxMessage;
  onClose: () => void;
}): ReactElement {
  const close = (
    <Button variant="outlined" onClick={onClose}>
      Close
    </Button>
  );
  return (
    <Modal
      title={message.subject}
      subtitle={<StatusChip status="warning" label="Not sent" />}
      size="md"
      onClose={onClose}
      actions={close}
    >
      <Headers message={message} />
      {message.attachments.length > 0 && (
        <Box sx={{ display: 'flex', flexWrap: 'wrap', gap: 1 }}>
          {message.attachments.map(({ fileName, size, downloadUrl }) => (
            <DownloadButton
              key={downloadUrl}
              path={downloadUrl}
              variant="outlined"
              sx={{ whiteSpace: 'normal', overflowWrap: 'anywhere', textAlign: 'left' }}
            >
              {fileName} ({formatBytes(size)})
            </DownloadButton>
          ))}
        </Box>
      )}
      <MessageBody {...message} />
    </Modal>
  );
}
