import { Typography } from '@mui/material';
import type { ReactElement } from 'react';
import { TextInput, useDataProvider, useGetList } from 'react-admin';
import type { z } from 'zod';
import { createGroup, type Group } from '../../contracts/groups.ts';
import { type AttributeRow, attributesOf, rowsOf } from '../components/attribute-rows.ts';
import { AttributesInput } from '../components/AttributesInput.tsx';
import { ConfirmDialog } from '../components/ConfirmDialog.tsx';
import { formatCount } from '../components/format.ts';
import { FormDialog } from '../components/FormDialog.tsx';
import type { EditorProps, RecordProps } from '../components/record-dialogs.tsx';
import { Loaded } from '../components/States.tsx';
import type { LossProps } from '../leavers/useLeaverOffer.tsx';
import { MembersInput } from './MembersInput.tsx';
import { useSaveGroup } from './useSaveGroup.ts';

interface GroupValues {
  name: string;
  memberIds: string[];
  attributes: AttributeRow[];
}

function valuesOf({ name = '', memberIds = [], attributes }: Partial<Group> = {}): GroupValues {
  return { name, memberIds, attributes: rowsOf(attributes) };
}

export function GroupDialog(props: EditorProps<Group> & LossProps): ReactElement {
  const { record: group, onEditingLost, onClose } = props;
  const save = useSaveGroup(group);
  return (
    <FormDialog<GroupValues, z.infer<typeof createGroup>>
      title={group ? 'Edit Group' : 'Create Group'}
      schema={createGroup}
      defaultValues={valuesOf(group)}
      toInput={(values) => ({ ...values, attributes: attributesOf(values.attributes) })}
      submitLabel={group ? 'Update Group' : 'Create Group'}
      onSubmit={async (draft) => {
        const removed = await save(draft);
        onEditingLost(removed.map((userId) => ({ userId })));
      }}
      onClose={onClose}
    >
      <TextInput source="name" label="Group Name" autoComplete="off" autoFocus />
      <MembersInput />
      <AttributesInput />
    </FormDialog>
  );
}

export function DeleteGroupDialog(props: RecordProps<Group> & LossProps): ReactElement {
  const { record: group, onEditingLost, onClose } = props;
  const dataProvider = useDataProvider();
  const grants = useGetList(
    'access-control',
    { filter: { groupId: group.id }, pagination: { page: 1, perPage: 1 } },
    { gcTime: 0, onError: () => undefined },
  );
  return (
    <ConfirmDialog
      title="Delete Group"
      message="Are you sure you want to delete this group? This action cannot be undone."
      confirmLabel="Delete"
      success="Group deleted successfully!"
      destructive
      askReason
      onConfirm={async (reason) => {
        const params = { id: group.id, meta: { reason } };
        const { data: deleted } = await dataProvider.delete<Group>('groups', params);
        onEditingLost(deleted.memberIds.map((userId) => ({ userId })));
      }}
      onClose={onClose}
    >
      <Loaded query={{ ...grants, data: grants.total }}>
        {(total) => (
          <Typography variant="body2" sx={{ color: 'text.secondary', overflowWrap: 'anywhere' }}>
            <strong>{group.name}</strong> has {formatCount(group.memberIds.length, 'member')}.{' '}
            {total === 0
              ? 'It holds no grants.'
              : `Its ${formatCount(total, 'grant is', 'grants are')} revoked at once.`}{' '}
            No account is deleted.
          </Typography>
        )}
      </Loaded>
    </ConfirmDialog>
  );
}
