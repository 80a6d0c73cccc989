import { CircularProgress } from '@mui/material';
import type { ReactElement } from 'react';
import { isFromData } from '../../../contracts/splits.ts';
import { formatCount } from '../../components/format.ts';
import { Problem, Warnings } from '../../components/States.tsx';
import { Facts } from '../runs/RunParts.tsx';
import {
  barredWarning,
  describeCount,
  describeDataSplit,
  describeGroup,
  unmatchedWarning,
} from './audience-wording.ts';
import type { Confirmation } from './useConfirmation.ts';

const SPINNER = <CircularProgress aria-hidden size={20} color="inherit" />;

/** It is one live region throughout, so that a screen reader hears the count when it comes. */
function Count({ confirmation }: { confirmation: Confirmation }): ReactElement {
  const { report, audience, error, isCounting, count } = confirmation;
  const again = { role: 'status', onRemedy: count };
  if (audience) {
    return (
      <Problem {...again} severity="info">
        <strong>{describeCount(audience, report)}</strong>
      </Problem>
    );
  }
  if (isCounting) {
    return (
      <Problem {...again} severity="info" icon={SPINNER}>
        Counting the recipients…
      </Problem>
    );
  }
  if (error) {
    return (
      <Problem {...again} severity={isFromData(report) ? 'error' : 'warning'} remedy="Retry">
        The recipients could not be counted. {error.message}
      </Problem>
    );
  }
  return (
    <Problem {...again} severity="warning" remedy="Count Again">
      Who gets it may have changed. Count the recipients before you send.
    </Problem>
  );
}

/** Who is about to get a report, and how many they are. */
export function AudienceNotice({ confirmation }: { confirmation: Confirmation }): ReactElement {
  const { report, audience } = confirmation;
  const fromData = isFromData(report);
  const facts: [string, string | null | undefined][] = [
    ['Mail To', fromData ? describeDataSplit(report) : report.mailTo.join(', ')],
    ['Groups', report.mailGroups.map(describeGroup).join(', ')],
    ['CC', report.mailCc.join(', ')],
    ['BCC', report.mailBcc.join(', ')],
    ['Split by Column', fromData ? null : report.burstColumn],
    ['Destinations', destinationsOf(confirmation)],
  ];
  const warnings = [
    audience?.hasUnmatchedRows && unmatchedWarning(audience.unmatchedRows),
    audience?.notAllowedCount && barredWarning(audience.notAllowedCount),
  ];
  return (
    <>
      <Facts facts={facts} />
      <Count confirmation={confirmation} />
      <Warnings texts={warnings.filter((text) => typeof text === 'string')} />
    </>
  );
}

function destinationsOf({ report, audience }: Confirmation): string {
  if (audience) return audience.destinations.map(({ name }) => name).join(', ');
  const { length } = report.destinations;
  return length > 0 ? formatCount(length, 'destination') : '';
}
