// The pickers of a user and of a group in a list's row of filters.
import type { ReactElement } from 'react';
import { AutocompleteInput, type AutocompleteInputProps, ReferenceInput } from 'react-admin';
import type { User } from '../../contracts/users.ts';
import { keepEnter } from '../components/Inputs.tsx';
import { LiveFilter, UNLABELLED } from '../lists/filters.tsx';
import { GRANTEES, userChoice } from './pickers.tsx';

/** The server searches as the user types, so the list can be of any length. */
const MATCHES = { sort: { field: 'name', order: 'ASC' }, perPage: 50 } as const;

function asFilter(label: string, placeholder: string): AutocompleteInputProps {
  return {
    ...UNLABELLED,
    // The list lags behind the typing, so Enter takes only a match that was moved to.
    onKeyDown: keepEnter,
    noOptionsText: 'No matches',
    closeText: 'Hide the matches',
    TextFieldProps: { placeholder, slotProps: { htmlInput: { 'aria-label': label } } },
    sx: { flex: '1 1 130px', maxWidth: { sm: 260 } },
  };
}

export function GranteeFilter(): ReactElement {
  return (
    <LiveFilter>
      <ReferenceInput {...MATCHES} source="userId" reference="users" filter={GRANTEES}>
        <AutocompleteInput
          {...asFilter('Filter by user', 'All Users')}
          optionText={(user: User) => userChoice(user).label}
          clearText="Remove the chosen user"
        />
      </ReferenceInput>
    </LiveFilter>
  );
}

export function GroupFilter(): ReactElement {
  return (
    <LiveFilter>
      <ReferenceInput {...MATCHES} source="groupId" reference="groups">
        <AutocompleteInput
          {...asFilter('Filter by group', 'All Groups')}
          optionText="name"
          clearText="Remove the chosen group"
        />
      </ReferenceInput>
    </LiveFilter>
  );
}
