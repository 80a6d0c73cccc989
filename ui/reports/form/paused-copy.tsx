// A copy must not send everything a second time to those whom its Mail To does not show.
import { Alert } from '@mui/material';
import type { ReactNode } from 'react';
import { useWatch } from 'react-hook-form';
import { isFromData } from '../../../contracts/splits.ts';
import type { Draft } from './draft.ts';

/** Only a copy starts with such an audience. The dialog's verdict holds in the editor too. */
export function pausedIfCopy(draft: Draft): Draft {
  if (draft.pausedFor !== undefined) return draft;
  const pausedFor = [
    isFromData(draft) && 'everyone in the data',
    draft.mailGroupIds?.length && 'groups',
    draft.destinations?.length && 'destinations',
  ].filter((audience) => typeof audience === 'string');
  return { ...draft, pausedFor, ...(pausedFor.length > 0 && { isActive: false }) };
}

export function PausedCopyNotice(): ReactNode {
  const pausedFor = useWatch<Draft, 'pausedFor'>({ name: 'pausedFor' });
  if (!pausedFor?.length) return null;
  return (
    <Alert severity="info" role="note">
      This copy starts paused. The original goes to {pausedFor.join(' and to ')}, and with both
      active each would get it twice. Activate the copy once it is ready.
    </Alert>
  );
}
