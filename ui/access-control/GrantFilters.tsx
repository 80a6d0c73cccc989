import Button from '@mui/material/Button';
import type { ReactElement } from 'react';
import type { User } from '../../contracts/users.ts';
import { FilterBar, FilterSelect, SearchField } from '../components/Filters.tsx';
import { ACCESS_LEVEL_LABELS, RESOURCE_TYPE_LABELS } from '../components/labels.ts';
import { choicesOf } from '../components/Options.tsx';
import { RecordPicker } from '../components/RecordPicker.tsx';
import { GRANTEES } from './grantees.ts';

export interface GrantFilter {
  q: string;
  user: User | null;
  resourceType: string;
  accessLevel: string;
}

export const NO_FILTER: GrantFilter = { q: '', user: null, resourceType: '', accessLevel: '' };

interface Props {
  filter: GrantFilter;
  onChange: (filter: GrantFilter) => void;
}

export function GrantFilters({ filter, onChange }: Props): ReactElement {
  return (
    <FilterBar>
      <SearchField
        label="Search grants"
        placeholder="Search user or resource"
        value={filter.q}
        onChange={(q) => onChange({ ...filter, q })}
      />
      <RecordPicker
        {...GRANTEES}
        label="Filter by user"
        placeholder="All Users"
        value={filter.user}
        onChange={(user) => onChange({ ...filter, user })}
        sx={{ flex: '1 1 200px', maxWidth: { sm: 320 } }}
      />
      <FilterSelect
        label="Filter by resource type"
        all="All Resource Types"
        choices={choicesOf(RESOURCE_TYPE_LABELS)}
        value={filter.resourceType}
        onChange={(resourceType) => onChange({ ...filter, resourceType })}
      />
      <FilterSelect
        label="Filter by access level"
        all="All Levels"
        choices={choicesOf(ACCESS_LEVEL_LABELS)}
        value={filter.accessLevel}
        onChange={(accessLevel) => onChange({ ...filter, accessLevel })}
      />
      <Button onClick={() => onChange(NO_FILTER)}>Clear</Button>
    </FilterBar>
  );
}
