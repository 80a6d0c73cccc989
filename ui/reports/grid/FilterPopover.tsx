import { Box, Button, Popover, Stack, TextField } from '@mui/material';
import { type ReactElement, type SyntheticEvent, useState } from 'react';
import type { GridFilter } from '../../../contracts/grid.ts';
import { isTime } from '../../../contracts/rows.ts';
import type { ColumnView } from '../../../contracts/views.ts';
import {
  conditionOf,
  type DraftErrors,
  draftOf,
  errorsOf,
  type Test,
  TESTS,
  testsFor,
} from './condition-draft.ts';
import { conditionOn, withCondition } from './conditions.ts';
import { useStateOf } from './useStateOf.ts';

const ONLY_NULL = 'Finds NULL. For a text of no characters, choose Equals and type nothing.';
const NATIVE = { select: { native: true } };

/** What opened it. Without a `key`, it starts with the first column. */
export interface FilterOpening {
  anchor: HTMLElement;
  key?: string;
}

interface Props {
  opening: FilterOpening;
  columns: [ColumnView, ...ColumnView[]];
  filter: GridFilter | undefined;
  onChange: (filter: GridFilter | undefined) => void;
  onClose: () => void;
}

/** Sets one column's condition, with the inputs that its type needs. */
export function FilterPopover({
  opening,
  columns,
  filter,
  onChange,
  onClose,
}: Props): ReactElement {
  const [chosen, choose] = useState(opening.key);
  const { key, type } = columns.find((each) => each.key === chosen) ?? columns[0];
  const held = conditionOn(filter, key);
  const [draft, setDraft] = useStateOf(key, draftOf(type, held));
  const [errors, setErrors] = useStateOf<DraftErrors>(draft, {});

  function finish(changed: GridFilter | undefined): void {
    onClose();
    onChange(changed);
  }
  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    event.stopPropagation();
    const found = errorsOf(type, draft);
    if (Object.values(found).some(Boolean)) setErrors(found);
    else finish(withCondition(filter, key, conditionOf(type, draft)));
  }
  const field = (name: keyof DraftErrors, label: string): ReactElement => (
    <TextField
      fullWidth
      label={label}
      type={isTime({ type }) ? 'date' : 'text'}
      autoFocus={chosen === opening.key && chosen !== undefined && name !== 'max'}
      autoComplete="off"
      value={draft[name]}
      error={Boolean(errors[name])}
      helperText={errors[name]}
      onChange={({ target }) => setDraft({ ...draft, [name]: target.value })}
      slotProps={{ inputLabel: { shrink: true } }}
    />
  );

  return (
    <Popover
      open
      anchorEl={opening.anchor}
      anchorOrigin={{ vertical: 'bottom', horizontal: 'left' }}
      onClose={onClose}
      slotProps={{ paper: { role: 'dialog', 'aria-label': 'Filter' } }}
    >
      {/* The browser's own check holds back a date that is half typed. */}
      <Stack component="form" onSubmit={submit} spacing={2} useFlexGap sx={{ p: 2, width: 280 }}>
        <TextField
          select
          label="Column"
          autoFocus={opening.key === undefined}
          value={key}
          onChange={({ target }) => choose(target.value)}
          slotProps={NATIVE}
        >
          {columns.map((column, at) => (
            <option key={at} value={column.key}>
              {column.label}
            </option>
          ))}
        </TextField>
        <TextField
          select
          label="Condition"
          value={draft.test}
          helperText={type === 'text' && draft.test === 'empty' && ONLY_NULL}
          onChange={({ target }) => setDraft({ ...draft, test: target.value as Test })}
          slotProps={NATIVE}
        >
          {testsFor(type).map((test) => (
            <option key={test} value={test}>
              {TESTS[test]}
            </option>
          ))}
        </TextField>
        {(draft.test === 'contains' || draft.test === 'equals') && field('value', 'Value')}
        {draft.test === 'range' && field('min', 'From')}
        {draft.test === 'range' && field('max', 'To')}
        <Box sx={{ display: 'flex', justifyContent: 'flex-end', gap: 1 }}>
          {held !== undefined && (
            <Button onClick={() => finish(withCondition(filter, key))}>Remove</Button>
          )}
          <Button type="submit" variant="contained">
            Apply
          </Button>
        </Box>
      </Stack>
    </Popover>
  );
}
