import { Box, Button, Link } from '@mui/material';
import type { ReactElement } from 'react';
import type { ReportInCare } from '../../contracts/leavers.ts';
import { useActions } from '../api/data-provider.ts';
import { useCommand } from '../api/hooks.ts';
import { formatCount, formatSome } from '../components/format.ts';
import { RESOURCE_TYPE_LABELS } from '../components/labels.ts';
import { Row, TwoLines } from '../components/Rows.tsx';
import { StatusChip } from '../components/StatusChip.tsx';
import { describeGroup } from '../reports/auto-mail/audience-wording.ts';
import { useDestinationNames } from '../reports/auto-mail/known-names.ts';

type Address = ReportInCare['recipients'][number];

const INSIDE_SHOWN = 3;

function Marked({ address, marks }: { address: string; marks: string[] }): ReactElement {
  return (
    <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 0.5, mt: 0.5 }}>
      {address}
      {marks.map((mark) => (
        <StatusChip key={mark} status="warning" label={mark} />
      ))}
    </Box>
  );
}

function marksOf({ outside, setByThem }: Address, theirs: string): string[] {
  return [...(outside ? ['Outside'] : []), ...(setByThem ? [theirs] : [])];
}

/** Every outside recipient is named. */
function Mail({ sender, recipients }: { sender: Address; recipients: Address[] }): ReactElement {
  const outside = recipients.filter((each) => each.outside);
  const inside = recipients.filter((each) => !each.outside).map(({ address }) => address);
  return (
    <>
      <Marked address={`From ${sender.address}`} marks={marksOf(sender, 'Set by them')} />
      {outside.map((each, index) => (
        <Marked key={index} address={`To ${each.address}`} marks={marksOf(each, 'Added by them')} />
      ))}
      {inside.length > 0 && (
        <Marked address={`To ${formatSome(inside, INSIDE_SHOWN)}`} marks={[]} />
      )}
    </>
  );
}

/** Where it goes besides the listed addresses. */
function Unlisted({ mailGroups, recipientColumn, destinationIds }: ReportInCare): ReactElement {
  const known = useDestinationNames(destinationIds.length > 0);
  const destinations = known
    ? destinationIds
        .map((id) => (known.has(id) ? `the destination ${known.get(id)}` : 'a deleted destination'))
        .join(', ')
    : formatCount(destinationIds.length, 'destination');
  return (
    <>
      {mailGroups.map((group) => (
        <Marked
          key={group.id}
          address={
            group.name === null ? 'To a deleted group' : `To the group ${describeGroup(group)}`
          }
          marks={[]}
        />
      ))}
      {recipientColumn !== null && (
        <Marked
          address={`To everyone in the column ${recipientColumn}`}
          marks={['May be outside']}
        />
      )}
      {destinationIds.length > 0 && <Marked address={`To ${destinations}`} marks={[]} />}
    </>
  );
}

function PauseButton({ id, name }: ReportInCare): ReactElement {
  const { setAutoMailActive } = useActions();
  const pause = useCommand(() => setAutoMailActive(id, false), { success: `${name} is paused.` });
  return (
    <Button
      size="small"
      variant="outlined"
      aria-label={`Pause ${name}`}
      onClick={() => pause.isPending || pause.run()}
    >
      Pause
    </Button>
  );
}

export function ReportInCareRow({ report }: { report: ReportInCare }): ReactElement {
  const { id, kind, name, isActive, owns, lastChanged, tookOver, sender, recipients } = report;
  const ties = [
    owns && 'theirs',
    lastChanged && 'last changed by them',
    tookOver && 'handed over to them',
  ].filter(Boolean);
  const about = `${RESOURCE_TYPE_LABELS[kind]}, ${ties.join(' and ') || 'with an address they set'}`;
  if (!sender) {
    return (
      <Row>
        <TwoLines main={name} note={about} />
      </Row>
    );
  }
  // In a tab of its own, so that the list is still there afterwards.
  const link = (
    <Link href={`/auto-mail/${id}/edit`} target="_blank">
      {name}
    </Link>
  );
  const note = (
    <>
      {about}
      <Mail sender={sender} recipients={recipients} />
      <Unlisted {...report} />
    </>
  );
  return (
    <Row>
      <TwoLines main={link} note={note} />
      {isActive ? <PauseButton {...report} /> : <StatusChip status="paused" />}
    </Row>
  );
}
