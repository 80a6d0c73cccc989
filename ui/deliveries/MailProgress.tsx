import { LinearProgress, Stack } from '@mui/material';
import type { ReactElement } from 'react';
import { type MailCounts, pendingOf } from '../../contracts/splits.ts';
import { formatNumber } from '../components/format.ts';
import { Panel } from '../components/Panel.tsx';
import { Facts } from '../reports/runs/RunParts.tsx';

interface Props {
  counts: MailCounts;
  hasEnded: boolean;
}

/** How far a delivery to recipients from the data has come. It names nobody. */
export function MailProgress({ counts, hasEnded }: Props): ReactElement {
  const { mails, recipients, sent, outbox, failed, flawed = 0 } = counts;
  const pending = pendingOf(counts);
  return (
    <Panel title="Progress" padded>
      <Stack spacing={2} useFlexGap>
        {!hasEnded && recipients > 0 && (
          <LinearProgress
            variant="determinate"
            aria-label="Recipients done"
            value={(100 * (recipients - pending)) / recipients}
            sx={{ height: 6, borderRadius: 3 }}
          />
        )}
        <Facts
          facts={[
            ['Mails', formatNumber(mails)],
            ['Recipients', formatNumber(recipients)],
            ['Reached', formatNumber(sent)],
            ['In outbox', outbox > 0 && formatNumber(outbox)],
            ['Failed', formatNumber(failed)],
            ['Incomplete mails', flawed > 0 && formatNumber(flawed)],
            [hasEnded ? 'Not sent' : 'Still to go', pending > 0 && formatNumber(pending)],
          ]}
        />
      </Stack>
    </Panel>
  );
}
