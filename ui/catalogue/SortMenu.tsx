import SwapVert from '@mui/icons-material/SwapVert';
import { Button, Menu, MenuItem } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { type SortPayload, useListContext } from 'react-admin';
import { AUTOMATIC, automaticOrderOf } from '../api/automatic-sort.ts';

interface Choice extends SortPayload {
  label: string;
  reversed?: string;
}

/** The newest first, until a search or Recently run brings an order of its own. */
export const UNCHOSEN: SortPayload = { field: AUTOMATIC, order: 'DESC' };

const OWN_ORDERS = { bestMatch: 'Best match', lastRun: 'Last run' };
const CHOICES: Choice[] = [
  { label: 'Name', reversed: 'Name, Z to A', field: 'name', order: 'ASC' },
  { label: 'Newest', reversed: 'Oldest', field: 'createdAt', order: 'DESC' },
  { label: 'Last changed', reversed: 'Longest unchanged', field: 'updatedAt', order: 'DESC' },
];

export function SortMenu(): ReactElement {
  const { sort, setSort, filterValues } = useListContext();
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const automatic = automaticOrderOf(filterValues);
  const choices =
    automatic === 'created' ? CHOICES : [{ ...UNCHOSEN, label: OWN_ORDERS[automatic] }, ...CHOICES];
  const field = sort.field === AUTOMATIC && automatic === 'created' ? 'createdAt' : sort.field;
  const current: Choice | undefined = choices.find((choice) => choice.field === field);
  const isReversed = current?.reversed !== undefined && current.order !== sort.order;
  const shown = (isReversed ? current.reversed : current?.label) ?? field;

  function choose(chosen: SortPayload): void {
    setAnchor(null);
    setSort({ field: chosen.field, order: chosen.order });
  }
  return (
    <>
      <Button
        size="small"
        startIcon={<SwapVert />}
        aria-haspopup="menu"
        aria-expanded={anchor !== null}
        onClick={(event) => setAnchor(event.currentTarget)}
      >
        Sort by {shown.charAt(0).toLowerCase() + shown.slice(1)}
      </Button>
      <Menu open={anchor !== null} anchorEl={anchor} onClose={() => setAnchor(null)}>
        {choices.map((choice) => (
          <MenuItem
            key={choice.field}
            selected={choice === current}
            divider={choice === choices.at(-1) && current?.reversed !== undefined}
            onClick={() => choose(choice)}
          >
            {choice.label}
          </MenuItem>
        ))}
        {current?.reversed && (
          <MenuItem onClick={() => choose({ field, order: sort.order === 'ASC' ? 'DESC' : 'ASC' })}>
            Reverse the order
          </MenuItem>
        )}
      </Menu>
    </>
  );
}
