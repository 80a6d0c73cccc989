import { createContext, type ReactElement, type ReactNode, use, useEffect, useState } from 'react';
import { useWatch } from 'react-hook-form';
import { useUnsavedInput } from '../api/unsaved-input.ts';
import { DiscardDialog } from '../components/UnsavedInput.tsx';

const QUESTION =
  'You chose a new owner, but have not pressed Hand Over. Do you want to discard that choice?';

/** One entry for each form whose new owner has been chosen, and not yet sent. */
const Unsent = createContext(new Set<symbol>());

/** Stands in a hand-over's form. `sentTo` is whom that has handed over to already. */
export function KeepNewOwner({ sentTo }: { sentTo: string | undefined }): null {
  const chosen: string | null = useWatch({ name: 'toUserId' });
  const isUnsent = Boolean(chosen) && chosen !== sentTo;
  const unsent = use(Unsent);
  useUnsavedInput(isUnsent);
  useEffect(() => {
    if (!isUnsent) return;
    const entry = Symbol();
    unsent.add(entry);
    return () => void unsent.delete(entry);
  }, [isUnsent, unsent]);
  return null;
}

interface Props {
  onClose: () => void;
  /** A dialog that holds hand-overs. */
  children: (close: () => void) => ReactNode;
}

/** Asks before closing a dialog drops a new owner who was chosen in it. */
export function HandOverGuard({ onClose, children }: Props): ReactElement {
  const [unsent] = useState(() => new Set<symbol>());
  const [isAsking, setAsking] = useState(false);
  return (
    <Unsent value={unsent}>
      {children(() => (unsent.size > 0 ? setAsking(true) : onClose()))}
      {isAsking && (
        <DiscardDialog question={QUESTION} onKeep={() => setAsking(false)} onDiscard={onClose} />
      )}
    </Unsent>
  );
}
