import type { ReactElement } from 'react';
import type { AccessLevel } from '../../contracts/grants.ts';
import { ACCESS_LEVEL_LABELS } from '../components/labels.ts';
import { StatusChip } from '../components/StatusChip.tsx';

const TONES = { read: 'info', write: 'warning', execute: 'secondary' } as const;

export function LevelChip(props: { level: AccessLevel; expired?: boolean }): ReactElement {
  const { level, expired } = props;
  const tone = expired ? 'neutral' : TONES[level];
  return <StatusChip status={level} label={ACCESS_LEVEL_LABELS[level]} tone={tone} />;
}
