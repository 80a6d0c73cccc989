import Search from '@mui/icons-material/Search';
import { Box, Button, TextField, type TextFieldProps } from '@mui/material';
import type { HTMLAttributes, ReactElement, ReactNode } from 'react';
import { ColumnsButton, FilterLiveForm, ListContext, TextInput, useListContext } from 'react-admin';
import { useLocation } from 'react-router';
import { optionsOf } from '../components/Choice.tsx';

const TYPING_PAUSE_MS = 250;

type Filter = Record<string, unknown>;

interface BarProps {
  /** For the filters above cards, which have no panel around them and no columns to choose. */
  bare?: boolean;
  /** Leaves out the column chooser. */
  fixedColumns?: boolean;
  children?: ReactNode;
}

/** The row of filters above a list. */
export function FilterBar({ bare, fixedColumns = bare, children }: BarProps): ReactElement {
  const { data } = useListContext();
  const frame = bare ? { mb: 2 } : { px: 2, py: 1.5, borderBottom: 1, borderColor: 'divider' };
  return (
    <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 1, ...frame }}>
      {children}
      {!fixedColumns && (
        <Box sx={{ ml: 'auto', my: -1 }}>
          <ColumnsButton disabled={!data?.length} />
        </Box>
      )}
    </Box>
  );
}

function UnboxedForm(props: HTMLAttributes<HTMLFormElement>): ReactElement {
  return <form {...props} style={{ display: 'contents' }} />;
}

/** Makes the react-admin input inside it a filter of the list. */
export function LiveFilter(props: { debounce?: number; children: ReactNode }): ReactElement {
  const list = useListContext();
  const { pathname } = useLocation();
  // A form that closes still sends what was just typed, which would bring its page back.
  function setFilters(filter: Filter): void {
    if (pathname === window.location.pathname) list.setFilters(filter);
  }
  return (
    <ListContext value={{ ...list, setFilters }}>
      <FilterLiveForm debounce={false} formComponent={UnboxedForm} {...props} />
    </ListContext>
  );
}

/** A filter's name is for screen readers. Its placeholder or first choice explains it on screen. */
export const UNLABELLED = { label: false, helperText: false, margin: 'none' } as const;

export function SearchFilter(props: { label: string; placeholder?: string }): ReactElement {
  const { label, placeholder = label } = props;
  const icon = <Search sx={{ mr: 1, fontSize: 18, color: 'text.secondary' }} />;
  return (
    <LiveFilter debounce={TYPING_PAUSE_MS}>
      <TextInput
        {...UNLABELLED}
        source="q"
        type="search"
        placeholder={placeholder}
        sx={{ flex: '1 1 180px', maxWidth: { sm: 380 } }}
        slotProps={{ htmlInput: { 'aria-label': label }, input: { startAdornment: icon } }}
      />
    </LiveFilter>
  );
}

interface SelectProps {
  label: string;
  /** Words the choice that filters nothing. */
  all: string;
}

/** The browser's own select, with an option for each entry of `labels`. */
function nativeSelect(
  { label, all }: SelectProps,
  labels: Record<string, string>,
): Pick<TextFieldProps, 'select' | 'fullWidth' | 'sx' | 'slotProps' | 'children'> {
  return {
    select: true,
    fullWidth: false,
    sx: { flex: { xs: '1 1 130px', sm: 'none' } },
    slotProps: { select: { native: true }, htmlInput: { 'aria-label': label } },
    children: optionsOf(all, labels),
  };
}

/** `labels` words each value that the filter `source` can have. */
export function SelectFilter(
  props: SelectProps & { source: string; labels: Record<string, string> },
): ReactElement {
  return (
    <LiveFilter>
      <TextInput {...UNLABELLED} {...nativeSelect(props, props.labels)} source={props.source} />
    </LiveFilter>
  );
}

/** A select whose choices each set several filters, or one that is not text. */
export function PresetFilter(
  props: SelectProps & { presets: Record<string, Filter> },
): ReactElement {
  const { presets } = props;
  const { filterValues, setFilters } = useListContext();
  const names = Object.keys(presets);
  const sources = Object.values(presets).flatMap((preset) => Object.keys(preset));
  const chosen = names.find((name) =>
    sources.every((source) => presets[name]?.[source] === filterValues[source]),
  );

  function choose(name: string): void {
    const unset = Object.fromEntries(sources.map((source) => [source, undefined]));
    setFilters({ ...filterValues, ...unset, ...presets[name] });
  }
  return (
    <TextField
      {...nativeSelect(props, Object.fromEntries(names.map((name) => [name, name])))}
      value={chosen ?? ''}
      onChange={(event) => choose(event.target.value)}
    />
  );
}

/** Also takes off a filter that came with a link and has no input. */
export function ClearFilters({ always = false }: { always?: boolean }): ReactNode {
  const { filterValues, setFilters } = useListContext();
  if (!always && Object.keys(filterValues).length === 0) return null;
  return <Button onClick={() => setFilters({})}>Clear</Button>;
}
