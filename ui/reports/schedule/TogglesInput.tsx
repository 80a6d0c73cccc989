import { Box, Button, FormHelperText, ToggleButton } from '@mui/material';
import { type ReactElement, useId } from 'react';
import { useField } from '../../components/Inputs.tsx';

const TOGGLE = {
  px: 0,
  py: 0.5,
  textTransform: 'none',
  '&.Mui-selected, &.Mui-selected:hover': {
    color: 'primary.contrastText',
    bgcolor: 'primary.main',
    borderColor: 'primary.main',
  },
};

interface Props {
  source: string;
  label: string;
  choices: { id: number; name: string }[];
  /** How many stand in a row, on a phone and on a wider screen. */
  columns: { xs: number; sm: number };
}

/** Some of a few numbers, such as hours, each switched by its own button. */
export function TogglesInput({ source, label, choices, columns }: Props): ReactElement {
  const { value, onChange, error, ref } = useField<number[]>(source);
  const id = useId();
  const all = choices.map((choice) => choice.id);
  const hasAll = value.length === all.length;

  function toggle(number: number): void {
    onChange(all.filter((each) => value.includes(each) !== (each === number)));
  }

  return (
    <Box role="group" aria-labelledby={id} aria-describedby={error && `${id}-error`}>
      <Box sx={{ display: 'flex', alignItems: 'center', justifyContent: 'space-between' }}>
        <Box id={id} sx={{ typography: 'body2', fontWeight: 550 }}>
          {label}
        </Box>
        <Button size="small" ref={ref} onClick={() => onChange(hasAll ? [] : all)}>
          {hasAll ? 'Clear' : 'Select All'}
        </Button>
      </Box>
      <Box
        sx={{
          display: 'grid',
          gap: 0.5,
          gridTemplateColumns: {
            xs: `repeat(${columns.xs}, minmax(0, 1fr))`,
            sm: `repeat(${columns.sm}, minmax(0, 1fr))`,
          },
        }}
      >
        {choices.map((choice) => (
          <ToggleButton
            key={choice.id}
            size="small"
            value={choice.id}
            selected={value.includes(choice.id)}
            onChange={() => toggle(choice.id)}
            sx={TOGGLE}
          >
            {choice.name}
          </ToggleButton>
        ))}
      </Box>
      {error && (
        <FormHelperText error id={`${id}-error`}>
          {error}
        </FormHelperText>
      )}
    </Box>
  );
}
