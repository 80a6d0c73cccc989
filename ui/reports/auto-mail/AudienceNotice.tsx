import { CircularProgress } from '@mui/material';
import type { ReactElement } from 'react';
import type { Audience } from '../../../contracts/rehearsals.ts';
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
import type { Confirmation, Counting } from './useConfirmation.ts';

const SPINNER = <CircularProgress aria-hidden size={20} color="inherit" />;

interface CountProps {
  counting: Counting;
  /** Nothing can be sent without the count. */
  isNeeded: boolean;
  describe: (audience: Audience) => string;
}

/** It is one live region throughout, so that a screen reader hears the count when it comes. */
function Count({ counting, isNeeded, describe }: CountProps): ReactElement {
  const { audience, error, isCounting, count } = counting;
  const again = { role: 'status', onRemedy: count };
  if (audience) {
    return (
      <Problem {...again} severity="info">
        <strong>{describe(audience)}</strong>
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
      <Problem {...again} severity={isNeeded ? 'error' : 'warning'} remedy="Retry">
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

/** The count, and whom it would not reach. */
export function CountNotice(props: CountProps): ReactElement {
  const { audience } = props.counting;
  const warnings = [
    audience?.hasUnmatchedRows && unmatchedWarning(audience.unmatchedRows),
    audience?.notAllowedCount && barredWarning(audience.notAllowedCount),
  ];
  return (
    <>
      <Count {...props} />
      <Warnings texts={warnings.filter((text) => typeof text === 'string')} />
    </>
  );
}

/** Who is about to get a report, and how many they are. */
export function AudienceNotice({ confirmation }: { confirmation: Confirmation }): ReactElement {
  const { report } = confirmation;
  const fromData = isFromData(report);
  const facts: [string, string | null | undefined][] = [
    ['Mail To', fromData ? describeDataSplit(report) : report.mailTo.join(', ')],
    ['Groups', report.mailGroups.map(describeGroup).join(', ')],
    ['CC', report.mailCc.join(', ')],
    ['BCC', report.mailBcc.join(', ')],
    ['Split by Column', fromData ? null : report.burstColumn],
    ['Destinations', destinationsOf(confirmation)],
  ];
  return (
    <>
      <Facts facts={facts} />
      <CountNotice
        counting={confirmation}
        isNeeded={fromData}
        describe={(audience) => describeCount(audience, report)}
      />
    </>
  );
}

function destinationsOf({ report, audience }: Confirmation): string {
  if (audience) return audience.destinations.map(({ name }) => name).join(', ');
  const { length } = report.destinations;
  return length > 0 ? formatCount(length, 'destination') : '';
}
