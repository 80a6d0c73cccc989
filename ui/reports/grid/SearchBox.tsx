import Search from '@mui/icons-material/Search';
import { InputAdornment, TextField } from '@mui/material';
import { type ReactElement, useEffect, useEffectEvent, useState } from 'react';
import { gridFilter } from '../../../contracts/grid.ts';

const TYPING_MS = 350;
const MAX_LENGTH = gridFilter.shape.q.unwrap().maxLength ?? Infinity;

interface Props {
  value: string;
  onChange: (value: string) => void;
}

/** Searches at Enter, or once typing pauses. */
export function SearchBox({ value, onChange }: Props): ReactElement {
  const [typed, setTyped] = useState(value);
  const [known, setKnown] = useState(value);
  const wanted = typed.trim();
  const isTooLong = wanted.length > MAX_LENGTH;
  const [sent, setSent] = useState<string | null>(null);
  if (value !== known) {
    setKnown(value);
    setSent(null);
    // What was sent from here may come back after more has been typed.
    if (value !== sent) setTyped(value);
  }

  function send(): void {
    if (wanted === value.trim() || isTooLong) return;
    setSent(wanted);
    onChange(wanted);
  }
  const sendLater = useEffectEvent(send);
  useEffect(() => {
    const timer = setTimeout(sendLater, TYPING_MS);
    return () => clearTimeout(timer);
  }, [wanted]);

  const icon = (
    <InputAdornment position="start">
      <Search sx={{ fontSize: 18 }} />
    </InputAdornment>
  );
  return (
    <TextField
      type="search"
      placeholder="Search rows"
      value={typed}
      error={isTooLong}
      helperText={isTooLong && `A search may have at most ${MAX_LENGTH} characters.`}
      onChange={({ target }) => setTyped(target.value)}
      onKeyDown={({ key }) => key === 'Enter' && send()}
      slotProps={{ htmlInput: { 'aria-label': 'Search rows' }, input: { startAdornment: icon } }}
      sx={{ m: 0, flex: '1 1 150px', maxWidth: 260, '& input': { py: 0.75 } }}
    />
  );
}
