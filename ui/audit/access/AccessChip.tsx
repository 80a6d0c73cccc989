import type { ReactElement } from 'react';
import type { AccessRow } from '../../../contracts/audit.ts';
import type { AccessLevel } from '../../../contracts/grants.ts';
import { ACCESS_LEVEL_LABELS } from '../../components/labels.ts';
import { StatusChip } from '../../components/StatusChip.tsx';
import type { Tone } from '../../components/tone.ts';

type Via = AccessRow['via'];

export const VIA_LABELS: Record<Via, string> = {
  grant: 'Grant',
  admin: 'Administrator',
  open: 'Open to all',
  recipient: 'Mail recipient',
};

const TONES: Record<AccessLevel, Tone> = { read: 'neutral', write: 'warning', execute: 'success' };

/** A recipient gets the mail, and holds no level in the application. */
export function AccessChip({ level, via }: { level: AccessLevel; via: Via }): ReactElement {
  return via === 'recipient' ? (
    <StatusChip status={via} label="By mail" tone="info" />
  ) : (
    <StatusChip status={level} label={ACCESS_LEVEL_LABELS[level]} tone={TONES[level]} />
  );
}
