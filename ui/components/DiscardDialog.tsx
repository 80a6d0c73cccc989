import Button from '@mui/material/Button';
import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';
import { Modal } from './Modal.tsx';

interface Props {
  onKeep: () => void;
  onDiscard: () => void;
}

/** Asks before a form's input is thrown away. Enter and Escape both keep it. */
export function DiscardDialog({ onKeep, onDiscard }: Props): ReactElement {
  const actions = (
    <>
      <Button variant="outlined" color="error" onClick={onDiscard}>
        Discard
      </Button>
      <Button variant="contained" autoFocus onClick={onKeep}>
        Keep Editing
      </Button>
    </>
  );
  return (
    <Modal title="Discard Changes" size="xs" onClose={onKeep} actions={actions}>
      <Typography>What you entered has not been saved. Do you want to discard it?</Typography>
    </Modal>
  );
}
