import ChevronRight from '@mui/icons-material/ChevronRight';
import ExpandMore from '@mui/icons-material/ExpandMore';
import { Box, Button, FormControlLabel, FormHelperText, Switch } from '@mui/material';
import { type ReactElement, useState } from 'react';
import type { Parameter } from '../../../contracts/parameters.ts';
import { conditionFor } from '../sql/parameter-warnings.ts';
import { SourceInputs } from './SourceInputs.tsx';

const WHOLE_WIDTH = { gridColumn: '1 / -1' };
const OPTIONS = {
  display: 'grid',
  gap: 1.5,
  mt: 1,
  gridTemplateColumns: { '@': 'minmax(0, 1fr)', '@560': 'repeat(2, minmax(0, 1fr))' },
};

function usageOf(parameter: Parameter): string {
  const own = parameter.from
    ? ' Each run is then private to who ran it and to admins, and only admins can change the report.'
    : '';
  return `Use it in a condition, as ${conditionFor(parameter)}.${own}`;
}

interface ToggleProps {
  label: string;
  isOn: boolean;
  onChange: (isOn: boolean) => void;
}

function Toggle({ label, isOn, onChange }: ToggleProps): ReactElement {
  return (
    <FormControlLabel
      label={label}
      control={<Switch size="small" checked={isOn} onChange={(_, turned) => onChange(turned)} />}
      sx={{ ml: -0.5, gap: 0.75 }}
    />
  );
}

interface Props {
  parameter: Parameter;
  /** Offers to fill it from the person who runs the report. */
  mayFill: boolean;
  onChange: (change: Partial<Parameter>) => void;
}

/** Folded away at first, unless one of them is set. */
export function ParameterOptions({ parameter, mayFill, onChange }: Props): ReactElement {
  const { multiple = false, optional = false, from } = parameter;
  const isSet = multiple || optional || from !== undefined;
  const [isUnfolded, setUnfolded] = useState<boolean>();
  const isOpen = isUnfolded ?? isSet;

  function setMultiple(isOn: boolean): void {
    const presets = [parameter.default ?? []].flat();
    onChange({ multiple: isOn || undefined, default: isOn ? presets : presets[0] });
  }

  return (
    <Box sx={WHOLE_WIDTH}>
      <Button
        size="small"
        aria-expanded={isOpen}
        startIcon={isOpen ? <ExpandMore /> : <ChevronRight />}
        onClick={() => setUnfolded(!isOpen)}
        sx={{ ml: -1 }}
      >
        Options
      </Button>
      {!isOpen && (
        <Box component="span" sx={{ typography: 'caption', color: 'text.secondary' }}>
          Blank for all, several values{mayFill && ', own rows'}
        </Box>
      )}
      {isOpen && (
        // Clearing an option must not fold away the input that has the focus.
        <Box sx={OPTIONS} onFocus={() => setUnfolded(true)}>
          {(mayFill || from !== undefined) && <SourceInputs {...{ parameter, onChange }} />}
          {from === undefined && (
            <Box sx={{ ...WHOLE_WIDTH, display: 'flex', flexWrap: 'wrap', gap: 1.5 }}>
              <Toggle
                label="Blank means all"
                isOn={optional}
                onChange={(isOn) => onChange({ optional: isOn || undefined })}
              />
              <Toggle label="Several values" isOn={multiple} onChange={setMultiple} />
            </Box>
          )}
          {isSet && (
            <FormHelperText sx={{ ...WHOLE_WIDTH, mt: -0.5 }}>{usageOf(parameter)}</FormHelperText>
          )}
        </Box>
      )}
    </Box>
  );
}
