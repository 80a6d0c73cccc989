import type { ReactElement } from 'react';
import type { TargetType } from '../../contracts/grants.ts';
import { fullName, type User } from '../../contracts/users.ts';
import { byName, RecordPicker, type RecordPickerProps } from '../components/RecordPicker.tsx';
import type { NamedChoice } from '../components/useTypedChoice.ts';

const RESOURCES: Record<TargetType, string> = {
  auto_mail: 'auto-mail',
  instant_report: 'instant-reports',
  master_upload: 'master-upload',
  folder: 'folders',
  data_source: 'data-sources',
};

/** Only regular users get grants. */
export const GRANTEES = { role: 'user' } as const;

export function userChoice(user: User): NamedChoice {
  return {
    value: user.id,
    label: `${fullName(user)} (${user.email})${user.isActive ? '' : ', inactive'}`,
    otherNames: [fullName(user), user.email, user.username],
  };
}

export function UserInput(
  props: RecordPickerProps & { source: string; among: Partial<User> },
): ReactElement {
  const { among, ...input } = props;
  return (
    <RecordPicker
      {...input}
      resource="users"
      filter={among}
      choiceOf={userChoice}
      clearText="Remove the chosen user"
    />
  );
}

export function GranteeInput(props: RecordPickerProps): ReactElement {
  return <UserInput {...props} source="userId" among={GRANTEES} />;
}

export function GroupInput(props: RecordPickerProps): ReactElement {
  return (
    <RecordPicker
      {...props}
      source="groupId"
      resource="groups"
      choiceOf={byName}
      clearText="Remove the chosen group"
    />
  );
}

function byPath({ id, name, path }: { id: string; name: string; path?: string }): NamedChoice {
  return { value: id, label: path ?? name, otherNames: [name] };
}

export function ResourceInput(
  props: Partial<RecordPickerProps> & { type: TargetType; source?: string },
): ReactElement {
  const { type, source = 'resourceId', ...input } = props;
  return (
    <RecordPicker
      key={type}
      label="Resource"
      {...input}
      source={source}
      resource={RESOURCES[type]}
      choiceOf={type === 'folder' ? byPath : byName}
      clearText="Remove the chosen resource"
    />
  );
}
