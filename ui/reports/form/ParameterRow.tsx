import ChevronRight from '@mui/icons-material/ChevronRight';
import Close from '@mui/icons-material/Close';
import ExpandMore from '@mui/icons-material/ExpandMore';
import {
  Box,
  Button,
  FormControlLabel,
  FormHelperText,
  Paper,
  Switch,
  TextField,
  type TextFieldProps,
} from '@mui/material';
import { type ReactElement, useState } from 'react';
import { isList, type Parameter } from '../../../contracts/parameters.ts';
import { IconAction } from '../../components/buttons.tsx';
import { DateTimeField } from '../../components/DateTimeField.tsx';
import { ListField } from '../runs/ListField.tsx';
import { SourceInputs } from './SourceInputs.tsx';

const TYPES = { text: 'Text', number: 'Number', date: 'Date', choice: 'Choice' };
const ROW = { display: 'flex', alignItems: 'flex-start', gap: 1, containerType: 'inline-size' };
const COLUMNS = { '@': 'repeat(2, minmax(0, 1fr))', '@560': 'repeat(4, minmax(0, 1fr))' };
const WHOLE_WIDTH = { gridColumn: '1 / -1' };
const OPTIONS = {
  display: 'grid',
  gap: 1.5,
  mt: 1,
  gridTemplateColumns: { '@': 'minmax(0, 1fr)', '@560': 'repeat(2, minmax(0, 1fr))' },
};

interface Props {
  parameter: Parameter;
  onChange: (change: Partial<Parameter>) => void;
}

function DefaultInput({ parameter, onChange }: Props): ReactElement {
  if (parameter.multiple) {
    return (
      <ListField
        label="Default"
        parameter={parameter}
        value={parameter.default}
        onChange={(values) => onChange({ default: values })}
        sx={WHOLE_WIDTH}
      />
    );
  }
  const preset = String(parameter.default ?? '');
  const setPreset = (text: string): void => onChange({ default: text || undefined });
  if (parameter.type === 'date')
    return <DateTimeField label="Default" type="date" value={preset} onChange={setPreset} />;
  return (
    <TextField label="Default" value={preset} onChange={({ target }) => setPreset(target.value)} />
  );
}

function usageOf(parameter: Parameter): string {
  const { name, from } = parameter;
  const usage = isList(parameter) ? `IN (:${name})` : `= :${name}`;
  const own = from
    ? ' Each run is then private to who ran it and to admins, and only admins can change the report.'
    : '';
  return `Use it in a condition, as ${usage}.${own}`;
}

/** Folded away at first, unless one of them is set. */
function Options({ mayFill, ...props }: Props & { mayFill: boolean }): ReactElement {
  const { parameter, onChange } = props;
  const { multiple = false, from } = parameter;
  const isSet = multiple || from !== undefined;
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
        {mayFill ? 'Lists and Own Rows' : 'Lists'}
      </Button>
      {isOpen && (
        // Clearing an option must not fold away the input that has the focus.
        <Box sx={OPTIONS} onFocus={() => setUnfolded(true)}>
          {(mayFill || from !== undefined) && <SourceInputs {...props} />}
          {from === undefined && (
            <FormControlLabel
              label="Several values"
              control={
                <Switch size="small" checked={multiple} onChange={(_, isOn) => setMultiple(isOn)} />
              }
              sx={{ ...WHOLE_WIDTH, ml: -0.5, gap: 0.75 }}
            />
          )}
          {isSet && (
            <FormHelperText sx={{ ...WHOLE_WIDTH, mt: -0.5 }}>{usageOf(parameter)}</FormHelperText>
          )}
        </Box>
      )}
    </Box>
  );
}

interface RowProps extends Props {
  number: number;
  /** Offers to fill it from the person who runs the report. */
  mayFill: boolean;
  onRemove: () => void;
}

export function ParameterRow({ number, mayFill, onRemove, ...props }: RowProps): ReactElement {
  const { parameter, onChange } = props;
  const bound = (key: 'name' | 'label' | 'type'): Pick<TextFieldProps, 'value' | 'onChange'> => ({
    value: parameter[key],
    onChange: ({ target }) => onChange({ [key]: target.value }),
  });
  return (
    <Paper variant="inset" role="group" aria-label={`Parameter ${number}`} sx={ROW}>
      <Box sx={{ flex: 1, display: 'grid', gap: 1.5, gridTemplateColumns: COLUMNS }}>
        <TextField
          {...bound('name')}
          label="Parameter"
          autoFocus={parameter.name === ''}
          slotProps={{ input: { startAdornment: ':' } }}
        />
        <TextField {...bound('label')} label="Label" />
        <TextField {...bound('type')} label="Type" select slotProps={{ select: { native: true } }}>
          {Object.entries(TYPES).map(([type, label]) => (
            <option key={type} value={type}>
              {label}
            </option>
          ))}
        </TextField>
        {parameter.from === undefined && <DefaultInput {...props} />}
        {parameter.type === 'choice' && (
          <TextField
            multiline
            minRows={2}
            maxRows={6}
            label="Choices"
            helperText="One on each line."
            value={parameter.choices?.join('\n') ?? ''}
            onChange={({ target }) => onChange({ choices: target.value.split('\n') })}
            sx={WHOLE_WIDTH}
          />
        )}
        <Options {...props} mayFill={mayFill} />
      </Box>
      <Box sx={{ pt: 3.5 }}>
        <IconAction label={`Remove parameter ${number}`} onClick={onRemove}>
          <Close />
        </IconAction>
      </Box>
    </Paper>
  );
}
