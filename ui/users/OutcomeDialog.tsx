import Alert from '@mui/material/Alert';
import Button from '@mui/material/Button';
import type { ReactElement } from 'react';
import { Modal } from '../components/Modal.tsx';
import { ScheduleOffer } from './ScheduleOffer.tsx';

export interface Outcome {
  title: 'Success' | 'Error';
  message: string;
  /** The address of a user who was just deactivated or deleted. */
  leaver?: string;
}

export interface UserDialogProps {
  onOutcome: (outcome: Outcome) => void;
  onClose: () => void;
}

export function OutcomeDialog(props: Outcome & { onClose: () => void }): ReactElement {
  const { title, message, leaver, onClose } = props;
  const ok = (
    <Button variant="contained" autoFocus onClick={onClose}>
      OK
    </Button>
  );
  return (
    <Modal title={title} size="xs" onClose={onClose} actions={ok}>
      <Alert severity={title === 'Error' ? 'error' : 'success'}>{message}</Alert>
      {leaver && <ScheduleOffer address={leaver} />}
    </Modal>
  );
}
