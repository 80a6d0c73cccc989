import { Box, Button, Popover, Stack, TextField } from '@mui/material';
import { type ReactElement, type SyntheticEvent, useState } from 'react';
import type { GridFilter } from '../../../contracts/grid.ts';
import { exampleOf } from '../../../contracts/number-notation.ts';
import { isTime } from '../../../contracts/rows.ts';
import type { ColumnView } from '../../../contracts/views.ts';
import {
  type DraftErrors,
  draftOf,
  outcomeOf,
  type Test,
  TESTS,
  testsFor,
} from './condition-draft.ts';
import { conditionOn, notationOf, withCondition } from './conditions.ts';
import { useStateOf } from './useStateOf.ts';

const NATIVE = { select: { native: true } };

/** What opened it. Without a `key`, it starts with the first column. */
export interface FilterOpening {
  anchor: HTMLElement;
  key?: string;
}

interface Props {
  opening: FilterOpening;
  columns: [ColumnView, ...ColumnView[]];
  locale: string;
  filter: GridFilter | undefined;
  onChange: (filter: GridFilter | undefined) => void;
  onClose: () => void;
}

/** Sets one column's condition, with the inputs that its type needs. */
export function FilterPopover({
  opening,
  columns,
  locale,
  filter,
  onChange,
  onClose,
}: Props): ReactElement {
  const [chosen, choose] = useState(opening.key);
  const column = columns.find((each) => each.key === chosen) ?? columns[0];
  const { key, type } = column;
  const notation = notationOf(column, locale);
  const hint = notation && `Like ${exampleOf(notation)}`;
  const held = conditionOn(filter, key);
  const [draft, setDraft] = useStateOf(key, draftOf({ type, notation }, held));
  const [errors, setErrors] = useStateOf<DraftErrors>(draft, {});

  function finish(changed: GridFilter | undefined): void {
    onClose();
    onChange(changed);
  }
  function submit(event: SyntheticEvent): void {
    event.preventDefault();
    event.stopPropagation();
    const outcome = outcomeOf({ type, notation }, draft);
    if ('errors' in outcome) setErrors(outcome.errors);
    else finish(withCondition(filter, key, outcome.condition));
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
      helperText={errors[name] ?? hint}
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
          {columns.map((each, at) => (
            <option key={at} value={each.key}>
              {each.label}
            </option>
          ))}
        </TextField>
        <TextField
          select
          label="Condition"
          value={draft.test}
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
