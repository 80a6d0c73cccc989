import type { ReactElement } from 'react';
import type { AccessRow } from '../../../contracts/audit.ts';
import type { AccessLevel } from '../../../contracts/grants.ts';
import { StatusChip } from '../../components/StatusChip.tsx';
import { LevelChip } from '../../grants/LevelChip.tsx';

type Via = AccessRow['via'];

export const VIA_LABELS: Record<Via, string> = {
  grant: 'Grant',
  admin: 'Administrator',
  open: 'Open to all',
  recipient: 'Mail recipient',
};

interface Props {
  level: AccessLevel;
  runOnly: boolean;
  via: Via;
}

/** A recipient gets the mail, and holds no level in the application. */
export function AccessChip({ level, runOnly, via }: Props): ReactElement {
  if (via === 'recipient') return <StatusChip status={via} label="By mail" tone="neutral" />;
  return <LevelChip level={level} runOnly={runOnly} />;
}
