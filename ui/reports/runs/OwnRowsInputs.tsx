// In place of the inputs for the parameters that the server fills from a person.
import { Alert, Box } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import { useFormContext, useWatch } from 'react-hook-form';
import { type OwnValues, sourceName } from '../../../contracts/own-rows.ts';
import { valueText } from '../../../contracts/parameter-values.ts';
import { useApi } from '../../api/hooks.ts';
import { apiPath } from '../../api/resources.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { MoreOptions } from '../../components/Inputs.tsx';
import type { RecordPickerProps } from '../../components/RecordPicker.tsx';
import { Problem } from '../../components/States.tsx';
import { UserInput } from '../../grants/pickers.tsx';
import { RESOURCES } from '../kinds.ts';

const SHOWN_LENGTH = 300;
const ACTIVE = { isActive: true };

/** Sets the form's `asUserId`. */
export function AsUserInput(props: RecordPickerProps): ReactElement {
  return <UserInput {...props} source="asUserId" among={ACTIVE} />;
}

interface Props {
  reportId: string;
  /** What the form already says, which is not said again. */
  shownProblem?: string | null;
}

function Limits({ reportId, shownProblem }: Props): ReactNode {
  const asUserId = useWatch<{ asUserId: string | null }, 'asUserId'>({ name: 'asUserId' });
  const query = asUserId ? `?asUserId=${encodeURIComponent(asUserId)}` : '';
  const path = `${apiPath(RESOURCES.instant_report, reportId)}/own-rows${query}`;
  const { data, error, refetch } = useApi<OwnValues>(path, { gcTime: 0 });
  if (error) {
    return (
      <Problem severity="warning" remedy="Retry" onRemedy={refetch}>
        This report gives each person their own rows, but which could not be loaded. {error.message}
      </Problem>
    );
  }
  if (data?.problem)
    return data.problem !== shownProblem && <Alert severity="warning">{data.problem}</Alert>;
  return (
    <Alert severity="info" role="status" sx={{ overflowWrap: 'anywhere' }}>
      {!data && 'This report gives each person their own rows.'}
      {data?.limits.map((limit) => (
        <Box key={limit.name}>
          Limited to {asUserId ? 'their' : 'your'} {sourceName(limit)}:{' '}
          <strong>{valueText(limit.value, SHOWN_LENGTH)}</strong>
        </Box>
      ))}
    </Alert>
  );
}

/** Says to which rows the run will be limited, and lets an admin choose whose. */
export function OwnRowsInputs(props: Props): ReactElement {
  const { may } = useCurrentUser();
  const { getValues } = useFormContext();
  return (
    <>
      <Limits {...props} />
      {may('seeOthersRows') && (
        <MoreOptions
          label="Run As"
          summary="See it as another person would"
          fields={['asUserId']}
          startOpen={Boolean(getValues('asUserId'))}
        >
          <AsUserInput
            label="Person"
            helperText="The run stays yours, and the audit trail records whom you chose."
          />
        </MoreOptions>
      )}
    </>
  );
}
