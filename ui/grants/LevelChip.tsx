import type { ReactElement } from 'react';
import type { AccessLevel } from '../../contracts/grants.ts';
import { ACCESS_LEVEL_LABELS } from '../components/labels.ts';
import { StatusChip } from '../components/StatusChip.tsx';

const TONES = { read: 'info', write: 'warning', execute: 'secondary' } as const;

interface Props {
  level: AccessLevel;
  runOnly?: boolean;
  expired?: boolean;
}

export function LevelChip({ level, runOnly, expired }: Props): ReactElement {
  const tone = expired ? 'neutral' : TONES[level];
  return (
    <>
      <StatusChip status={level} label={ACCESS_LEVEL_LABELS[level]} tone={tone} />
      {runOnly && ' '}
      {runOnly && <StatusChip status="run_only" label="Run only" tone="neutral" />}
    </>
  );
}
