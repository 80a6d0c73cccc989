import type { ReactElement } from 'react';
import type { Target } from '../../contracts/grants.ts';
import { Modal } from '../components/Modal.tsx';

export interface ShareProps {
  target: Target;
  /** Of a folder, its path. */
  name: string;
  /** An upload configuration that is not restricted, and so needs no grant. */
  isOpen?: boolean;
  onClose: () => void;
}

export function ShareDialog({ name, onClose }: ShareProps): ReactElement {
  return (
    <Modal title="Share" onClose={onClose}>
      {name}
    </Modal>
  );
}
