import type { ReactElement } from 'react';
import type { AccessRow } from '../../../contracts/audit.ts';
import type { AccessLevel } from '../../../contracts/grants.ts';
import { ACCESS_LEVEL_LABELS, ACCESS_LEVEL_TONES } from '../../components/labels.ts';
import { StatusChip } from '../../components/StatusChip.tsx';

type Via = AccessRow['via'];

export const VIA_LABELS: Record<Via, string> = {
  grant: 'Grant',
  admin: 'Administrator',
  open: 'Open to all',
  recipient: 'Mail recipient',
};

/** A recipient gets the mail, and holds no level in the application. */
export function AccessChip({ level, via }: { level: AccessLevel; via: Via }): ReactElement {
  return via === 'recipient' ? (
    <StatusChip status={via} label="By mail" tone="neutral" />
  ) : (
    <StatusChip
      status={level}
      label={ACCESS_LEVEL_LABELS[level]}
      tone={ACCESS_LEVEL_TONES[level]}
    />
  );
}
