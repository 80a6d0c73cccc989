import { Autocomplete, Box, TextField } from '@mui/material';
import { type ReactElement, useState } from 'react';
import type { Folder } from '../../contracts/folders.ts';
import { useField } from '../components/Inputs.tsx';
import { NOT_CHOSEN } from './folder-choice.ts';
import { foldersMatching, TOP_LEVEL, trailTo } from './tree.ts';
import { useFolderTree } from './useFolders.ts';

const MAX_LISTED = 100;

type Option = Pick<Folder, 'name' | 'path'> & { id: string | null };

const TOP: Option = { id: null, name: TOP_LEVEL, path: TOP_LEVEL };
const MORE: Option = { id: NOT_CHOSEN, name: 'Type to find the other folders', path: '' };

interface Props {
  /** Those to choose from, in the tree's order. */
  folders: Folder[];
  offersTopLevel: boolean;
  helperText?: string;
  autoFocus?: boolean;
}

/** Picks the form's `folderId` from the tree, or by typing a part of its path. */
export function FolderInput(props: Props): ReactElement {
  const { folders, offersTopLevel, helperText, autoFocus } = props;
  const tree = useFolderTree();
  const { value, onChange, error, ref } = useField<string | null>('folderId');
  const [typed, setTyped] = useState('');
  const options = offersTopLevel ? [TOP, ...folders] : folders;
  const chosen = options.find(({ id }) => id === value) ?? null;
  const search = chosen ? '' : typed.trim();

  function listed(): Option[] {
    const found = search ? foldersMatching(folders, search, 'path') : folders;
    const hasTop = offersTopLevel && TOP_LEVEL.toLowerCase().includes(search.toLowerCase());
    const more = found.length > MAX_LISTED ? [MORE] : [];
    return [...(hasTop ? [TOP] : []), ...found.slice(0, MAX_LISTED), ...more];
  }

  // Indenting says where a folder is only when the folders above it are listed too.
  const isTree = offersTopLevel && !search;
  const depthOf = ({ id }: Option): number => (isTree ? trailTo(tree, id).length : 0);
  return (
    <Autocomplete<Option>
      fullWidth
      autoHighlight
      selectOnFocus
      value={chosen}
      inputValue={chosen?.path ?? typed}
      options={options}
      filterOptions={listed}
      getOptionLabel={({ path }) => path}
      getOptionKey={({ id }) => id ?? TOP_LEVEL}
      getOptionDisabled={(option) => option === MORE}
      isOptionEqualToValue={(a, b) => a.id === b.id}
      noOptionsText="No folder matches"
      clearText="Remove the chosen folder"
      onChange={(_event, option) => {
        setTyped('');
        onChange(option ? option.id : NOT_CHOSEN);
      }}
      // Typing unsets the choice, or the input would show one folder and the form send another.
      onInputChange={(_event, text, cause) => {
        if (cause !== 'input') return;
        setTyped(text);
        onChange(NOT_CHOSEN);
      }}
      renderOption={({ key, ...item }, option) => (
        <li key={key} {...item} aria-label={option.path || option.name}>
          <Box component="span" sx={{ pl: 2 * depthOf(option), overflowWrap: 'anywhere' }}>
            {isTree || option === MORE ? option.name : option.path}
          </Box>
        </li>
      )}
      renderInput={(input) => (
        <TextField
          {...input}
          label="Folder"
          placeholder="Type to search"
          autoFocus={autoFocus}
          inputRef={ref}
          error={error !== undefined}
          helperText={error ?? helperText}
        />
      )}
    />
  );
}
