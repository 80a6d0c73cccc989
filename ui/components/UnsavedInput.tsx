import { type ReactElement, type ReactNode, useEffect } from 'react';
import { Confirm } from 'react-admin';
import { useWatch } from 'react-hook-form';
import { useBeforeUnload, useBlocker } from 'react-router';
import { useObserved } from '../api/observable.ts';
import { hasUnsavedInput, useUnsavedInput } from '../api/unsaved-input.ts';

const TITLE = 'Discard Changes';
const QUESTION = 'What you entered has not been saved. Do you want to discard it?';

interface Props {
  question?: string;
  onKeep: () => void;
  onDiscard: () => void;
}

/** Asks before input is thrown away. Enter and Escape both keep it. */
export function DiscardDialog({ question = QUESTION, onKeep, onDiscard }: Props): ReactElement {
  return (
    <Confirm
      isOpen
      title={TITLE}
      content={question}
      confirm="Keep Editing"
      cancel="Discard"
      onConfirm={onKeep}
      // Only the Discard button gives no cause.
      onClose={(_event, cause?: string) => (cause ? onKeep() : onDiscard())}
      // Every `Confirm` gives its title the same id, and this one can open above another.
      aria-labelledby={undefined}
      slotProps={{ paper: { 'aria-label': TITLE } }}
    />
  );
}

/** Marks the form around it as unsaved, for as long as it differs from how it opened. */
export function KeepInput({ hasChanged }: { hasChanged: () => boolean }): null {
  useWatch();
  useUnsavedInput(hasChanged());
  return null;
}

/**
 * Asks before Back, a link or closing the tab drops unsaved input. There is one for the whole page,
 * since the router takes one blocker. `warnWhenUnsavedChanges` would use the browser's `confirm`.
 * A link that takes the input along says so with `keepsInput` in its state.
 */
export function LeaveGuard(): ReactNode {
  const isUnsaved = useObserved(hasUnsavedInput);
  useBeforeUnload((event) => isUnsaved && event.preventDefault());
  const blocker = useBlocker(
    ({ historyAction, currentLocation, nextLocation }) =>
      hasUnsavedInput.get() &&
      (historyAction === 'POP' ||
        (currentLocation.pathname !== nextLocation.pathname && !nextLocation.state?.keepsInput)),
  );

  // A form may navigate as it saves, a moment before it closes.
  useEffect(() => {
    if (!isUnsaved) blocker.proceed?.();
  }, [isUnsaved, blocker]);

  if (blocker.state !== 'blocked' || !isUnsaved) return null;
  return <DiscardDialog onKeep={blocker.reset} onDiscard={blocker.proceed} />;
}
