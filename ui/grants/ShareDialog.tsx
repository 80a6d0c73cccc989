import { Alert, Box, Typography } from '@mui/material';
import { type ReactElement, useRef, useState } from 'react';
import type { z } from 'zod';
import { type Grant, shareAccess, type Target } from '../../contracts/grants.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import { Loaded } from '../components/States.tsx';
import { useLeaverOffer } from '../leavers/useLeaverOffer.tsx';
import { GrantDialog } from './GrantDialog.tsx';
import { typedExpiry } from './held-grant.ts';
import { RevokeDialog } from './RevokeDialog.tsx';
import { GrantRows } from './share/GrantRows.tsx';
import { PeopleReached, WritersWithoutSource } from './share/PeopleReached.tsx';
import { type ShareValues, useGrants } from './share/plan.ts';
import { roleNamed, ROLES } from './share/roles.ts';
import { ShareInputs } from './share/ShareInputs.tsx';
import { useShare } from './share/useShare.ts';
import { givesEditing } from './terms.ts';

export interface ShareProps {
  target: Target;
  /** Of a folder, its path. */
  name: string;
  /** An upload configuration that is not restricted, and so needs no grant. */
  isOpen?: boolean;
  onClose: () => void;
}

function valuesFor({ resourceType }: Target): ShareValues {
  const role = ROLES[resourceType][0].label;
  return { userIds: [], groupIds: [], role, dataSourceId: null, expiresAt: '', reason: '' };
}

function inputOf(target: Target, values: ShareValues): z.input<typeof shareAccess> {
  const { accessLevel, runOnly } = roleNamed(target.resourceType, values.role);
  return {
    ...values,
    ...target,
    accessLevel,
    runOnly: accessLevel === 'execute' ? runOnly : undefined,
    expiresAt: typedExpiry(values.expiresAt),
    reason: values.reason || null,
  };
}

export function ShareDialog({ target, name, isOpen, onClose }: ShareProps): ReactElement {
  const grants = useGrants(target);
  const { warnedOf, send } = useShare(target);
  const [editing, setEditing] = useState<Grant | null>(null);
  const [revoking, setRevoking] = useState<Grant | null>(null);
  // After a share that leaves something to hand over, that offer takes the form's place.
  const endsInOffer = useRef(false);
  const [isShared, setShared] = useState(false);
  const leavers = useLeaverOffer(() => isShared && onClose());
  const loss = { onEditingLost: leavers.check };

  const form = (
    <FormDialog<ShareValues, z.infer<typeof shareAccess>>
      title="Share"
      subtitle={<Box sx={{ overflowWrap: 'anywhere' }}>{name}</Box>}
      schema={shareAccess}
      defaultValues={valuesFor(target)}
      toInput={(values) => inputOf(target, values)}
      submitLabel="Share"
      cancelLabel="Close"
      success="Shared successfully!"
      onSubmit={async (body, values) => {
        const replaced = await send(body, values);
        if (givesEditing({ ...body, runOnly: body.runOnly ?? false })) return;
        endsInOffer.current = await leavers.check(replaced.filter(givesEditing));
      }}
      onClose={() => (endsInOffer.current ? setShared(true) : onClose())}
    >
      {isOpen && (
        <Alert severity="info" role="note">
          Everyone but auditors may upload here already. Until the configuration is restricted, a
          grant matters only to an auditor.
        </Alert>
      )}
      <ShareInputs target={target} grants={grants.data ?? []} warnedOf={warnedOf} />
      <Box sx={{ borderTop: 1, borderColor: 'divider', pt: 2 }}>
        <Typography variant="h3">Who Has Access</Typography>
        <Typography variant="caption" color="textSecondary">
          Administrators may do everything, and are not listed.
        </Typography>
      </Box>
      <Loaded query={grants}>
        {(all) => (
          <>
            <GrantRows target={target} grants={all} onEdit={setEditing} onRevoke={setRevoking} />
            {target.resourceType === 'folder' && (
              <WritersWithoutSource target={target} grants={all} />
            )}
            {all.length > 0 && <PeopleReached target={target} />}
          </>
        )}
      </Loaded>
    </FormDialog>
  );
  return (
    <>
      {!isShared && form}
      {editing && <GrantDialog {...loss} record={editing} onClose={() => setEditing(null)} />}
      {revoking && <RevokeDialog {...loss} record={revoking} onClose={() => setRevoking(null)} />}
      {leavers.offer}
    </>
  );
}
