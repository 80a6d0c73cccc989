import type { KeyboardEvent, ReactElement } from 'react';
import { AutocompleteInput, type AutocompleteInputProps, ReferenceInput } from 'react-admin';
import type { ResourceType } from '../../contracts/grants.ts';
import { fullName, type User } from '../../contracts/users.ts';

const RESOURCES: Record<ResourceType, string> = {
  auto_mail: 'auto-mail',
  instant_report: 'instant-reports',
  master_upload: 'master-upload',
};

/** The server searches as the user types, so the list can be of any length. */
const MATCHES = { sort: { field: 'name', order: 'ASC' }, perPage: 50 } as const;
const PICKER = {
  // The list lags behind the typing, so Enter takes only a match that was moved to, and sends no form.
  onKeyDown: (event: KeyboardEvent) => event.key === 'Enter' && event.preventDefault(),
  noOptionsText: 'No matches',
  TextFieldProps: { placeholder: 'Type to search' },
};

function nameOf(user: User): string {
  return `${fullName(user)} (${user.email})${user.isActive ? '' : ', inactive'}`;
}

/** Only regular users get grants. */
export function GranteeInput(props: AutocompleteInputProps<User>): ReactElement {
  return (
    <ReferenceInput {...MATCHES} source="userId" reference="users" filter={{ role: 'user' }}>
      <AutocompleteInput
        {...PICKER}
        optionText={nameOf}
        clearText="Remove the chosen user"
        {...props}
      />
    </ReferenceInput>
  );
}

export function ResourceInput({ type }: { type: ResourceType }): ReactElement {
  return (
    <ReferenceInput {...MATCHES} key={type} source="resourceId" reference={RESOURCES[type]}>
      <AutocompleteInput
        {...PICKER}
        label="Resource"
        optionText="name"
        clearText="Remove the chosen resource"
      />
    </ReferenceInput>
  );
}
