import Search from '@mui/icons-material/Search';
import Box from '@mui/material/Box';
import TextField from '@mui/material/TextField';
import { type ReactElement, type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import { type Choice, Options } from './Options.tsx';

const TYPING_PAUSE_MS = 250;

interface FilterProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

/** The row of filters at the top of a panel. */
export function FilterBar({ children }: { children: ReactNode }): ReactElement {
  return (
    <Box
      sx={{
        display: 'flex',
        flexWrap: 'wrap',
        alignItems: 'center',
        gap: 1,
        px: 2,
        py: 1.5,
        borderBottom: 1,
        borderColor: 'divider',
      }}
    >
      {children}
    </Box>
  );
}

/** Calls `onChange` once typing pauses. */
export function SearchField(props: FilterProps & { placeholder?: string }): ReactElement {
  const { label, value, onChange, placeholder = label } = props;
  const [draft, setDraft] = useState<string | null>(null);
  const commit = useEffectEvent((typed: string) => {
    onChange(typed);
    setDraft(null);
  });
  useEffect(() => {
    if (draft === null) return;
    const timer = setTimeout(() => commit(draft), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [draft]);

  return (
    <TextField
      type="search"
      value={draft ?? value}
      placeholder={placeholder}
      onChange={(event) => setDraft(event.target.value)}
      sx={{ flex: '1 1 220px', maxWidth: { sm: 380 } }}
      slotProps={{
        htmlInput: { 'aria-label': label },
        input: { startAdornment: <Search sx={{ mr: 1, fontSize: 18, color: 'text.secondary' }} /> },
      }}
    />
  );
}

/** `all` words the choice that filters nothing, whose value is empty. */
export function FilterSelect(
  props: FilterProps & { all: string; choices: Choice[] },
): ReactElement {
  const { label, value, onChange, all, choices } = props;
  return (
    <TextField
      select
      value={value}
      onChange={(event) => onChange(event.target.value)}
      sx={{ flex: { xs: '1 1 130px', sm: 'none' } }}
      slotProps={{ select: { native: true }, htmlInput: { 'aria-label': label } }}
    >
      <Options choices={choices} blank={all} />
    </TextField>
  );
}
