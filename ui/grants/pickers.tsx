import type { ReactElement } from 'react';
import { AutocompleteInput, type AutocompleteInputProps, ReferenceInput } from 'react-admin';
import type { TargetType } from '../../contracts/grants.ts';
import { fullName, type User } from '../../contracts/users.ts';
import { keepEnter } from '../components/Inputs.tsx';
import { LiveFilter, UNLABELLED } from '../lists/filters.tsx';

const RESOURCES: Record<TargetType, string> = {
  auto_mail: 'auto-mail',
  instant_report: 'instant-reports',
  master_upload: 'master-upload',
  folder: 'folders',
  data_source: 'data-sources',
};

/** The server searches as the user types, so the list can be of any length. */
const MATCHES = { sort: { field: 'name', order: 'ASC' }, perPage: 50 } as const;
const PICKER = {
  // The list lags behind the typing, so Enter takes only a match that was moved to, and sends no form.
  onKeyDown: keepEnter,
  noOptionsText: 'No matches',
  closeText: 'Hide the matches',
  TextFieldProps: { placeholder: 'Type to search' },
};

/** The props that make a picker fit a list's row of filters. */
export function asFilter(label: string, placeholder: string): AutocompleteInputProps {
  return {
    ...UNLABELLED,
    TextFieldProps: { placeholder, slotProps: { htmlInput: { 'aria-label': label } } },
    sx: { flex: '1 1 130px', maxWidth: { sm: 260 } },
  };
}

function nameOf(user: User): string {
  return `${fullName(user)} (${user.email})${user.isActive ? '' : ', inactive'}`;
}

export function UserInput(
  props: AutocompleteInputProps & { source: string; among: Partial<User> },
): ReactElement {
  const { source, among, ...input } = props;
  return (
    <ReferenceInput {...MATCHES} source={source} reference="users" filter={among}>
      <AutocompleteInput
        {...PICKER}
        optionText={nameOf}
        clearText="Remove the chosen user"
        {...input}
      />
    </ReferenceInput>
  );
}

/** Only regular users get grants. */
export function GranteeInput(props: AutocompleteInputProps): ReactElement {
  return <UserInput {...props} source="userId" among={{ role: 'user' }} />;
}

export function GroupInput(props: AutocompleteInputProps): ReactElement {
  return (
    <ReferenceInput {...MATCHES} source="groupId" reference="groups">
      <AutocompleteInput
        {...PICKER}
        optionText="name"
        clearText="Remove the chosen group"
        {...props}
      />
    </ReferenceInput>
  );
}

export function GroupFilter(): ReactElement {
  return (
    <LiveFilter>
      <GroupInput {...asFilter('Filter by group', 'All Groups')} />
    </LiveFilter>
  );
}

export function ResourceInput(props: AutocompleteInputProps & { type: TargetType }): ReactElement {
  const { type, source = 'resourceId', ...input } = props;
  return (
    <ReferenceInput {...MATCHES} key={type} source={source} reference={RESOURCES[type]}>
      <AutocompleteInput
        {...PICKER}
        label="Resource"
        optionText={type === 'folder' ? 'path' : 'name'}
        clearText="Remove the chosen resource"
        {...input}
      />
    </ReferenceInput>
  );
}
