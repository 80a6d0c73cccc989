import { Alert, Box } from '@mui/material';
import { type ReactElement, type ReactNode, type RefObject, useEffect } from 'react';
import { SelectInput, TextInput } from 'react-admin';
import { useWatch } from 'react-hook-form';
import type { Grant, Target } from '../../../contracts/grants.ts';
import { formatDateTime } from '../../components/format.ts';
import { DateTimeInput, InputRow, MoreOptions } from '../../components/Inputs.tsx';
import { ResourceInput } from '../pickers.tsx';
import { holderName } from '../terms.ts';
import { HeldSources } from './HeldSources.tsx';
import { HoldersInput } from './HoldersInput.tsx';
import { isAuthoring, planOf, type ShareValues, sourceOf, useGrants } from './plan.ts';
import { roleNamed, roleOf, ROLES } from './roles.ts';

/** A key or a screen reader gives only the click. */
const PRESSES = ['pointerdown', 'click'] as const;

interface Props {
  target: Target;
  grants: Grant[];
  /** Is given the grants that the form says it will replace. */
  warnedOf: RefObject<Grant[]>;
}

function describe(grant: Grant): string {
  const role = roleOf(grant.resourceType, grant).label.replace('Can', 'can');
  const where = grant.resourceType === 'data_source' ? ` on ${grant.resourceName}` : '';
  const until = grant.expiresAt ? ` until ${formatDateTime(grant.expiresAt)}` : ', with no expiry';
  return `${holderName(grant)} ${role}${where}${until}`;
}

function Replacements({ target, grants, warnedOf }: Props): ReactNode {
  const values = useWatch() as ShareValues;
  const { data: sourceGrants = [] } = useGrants(sourceOf(target, values));
  const { replaced } = planOf(target, values, grants, sourceGrants);
  // The press on Share may itself choose a typed name. A warning that comes with it was not seen.
  useEffect(() => {
    function note(event: MouseEvent): void {
      const endsPress = event.type === 'click' && event.detail > 0;
      if (!endsPress) warnedOf.current = replaced;
    }
    for (const type of PRESSES) addEventListener(type, note, true);
    return () => PRESSES.forEach((type) => removeEventListener(type, note, true));
  });
  if (replaced.length === 0) return null;
  return (
    <Alert severity="warning">
      Sharing replaces these terms:
      <Box component="ul" sx={{ m: 0, pl: 2.5 }}>
        {replaced.map((grant) => (
          <li key={grant.id}>{describe(grant)}</li>
        ))}
      </Box>
    </Alert>
  );
}

export function ShareInputs(props: Props): ReactElement {
  const { target } = props;
  const role = useWatch<ShareValues, 'role'>({ name: 'role' });
  return (
    <>
      <HoldersInput />
      <SelectInput
        isRequired
        source="role"
        label="Access"
        choices={ROLES[target.resourceType].map(({ label }) => ({ id: label, name: label }))}
        helperText={roleNamed(target.resourceType, role).help}
      />
      {isAuthoring(target, role) && (
        <ResourceInput
          type="data_source"
          source="dataSourceId"
          label="Data Source"
          helperText="Their SQL can read all of it, and they can use it wherever they author. Leave this empty if they have one already."
        />
      )}
      {isAuthoring(target, role) && <HeldSources />}
      <Replacements {...props} />
      <MoreOptions summary="Expiry and reason" fields={['expiresAt', 'reason']}>
        <InputRow>
          <DateTimeInput
            source="expiresAt"
            label="Expires"
            type="datetime-local"
            helperText="Optional. In your own time zone."
          />
          <TextInput
            source="reason"
            label="Reason"
            helperText="Optional. Kept in the audit trail."
          />
        </InputRow>
      </MoreOptions>
    </>
  );
}
