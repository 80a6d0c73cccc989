import ArrowDownward from '@mui/icons-material/ArrowDownward';
import ArrowUpward from '@mui/icons-material/ArrowUpward';
import Close from '@mui/icons-material/Close';
import { Box, FormHelperText, Paper, TextField, type TextFieldProps } from '@mui/material';
import type { ReactElement } from 'react';
import type { Parameter } from '../../../contracts/parameters.ts';
import { IconAction } from '../../components/buttons.tsx';
import { DateTimeField } from '../../components/DateTimeField.tsx';
import { ListField } from '../runs/ListField.tsx';
import { DraftChoiceField } from '../sql/DraftChoiceField.tsx';
import { ChoicesInputs, type ChoicesProps } from './ChoicesInputs.tsx';
import { hasChoicesQuery } from './parameter-drafts.ts';
import { ParameterOptions } from './ParameterOptions.tsx';

const TYPES = { text: 'Text', number: 'Number', date: 'Date', choice: 'Choice' };
const ROW = { display: 'flex', alignItems: 'flex-start', gap: 1, containerType: 'inline-size' };
const COLUMNS = { '@': 'repeat(2, minmax(0, 1fr))', '@560': 'repeat(4, minmax(0, 1fr))' };
const WHOLE_WIDTH = { gridColumn: '1 / -1' };

function DefaultInput({
  parameter,
  onChange,
}: Pick<Props, 'parameter' | 'onChange'>): ReactElement {
  if (hasChoicesQuery(parameter)) {
    return (
      <DraftChoiceField
        label="Default"
        purpose="default"
        parameter={parameter}
        value={parameter.default}
        onChange={(value) => onChange({ default: value ?? undefined })}
        sx={WHOLE_WIDTH}
      />
    );
  }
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

function scheduleNote({ optional, default: preset }: Parameter): string {
  if ([preset ?? []].flat().length > 0) return 'The schedule sends the report with this default.';
  return optional
    ? 'Without a default, the schedule sends the report for all.'
    : 'The schedule sends the report with the default. Give one, or let blank mean all.';
}

interface Props extends ChoicesProps {
  isLast: boolean;
  /** It is an auto-mail report's, so nobody is asked for it when that is due. */
  isScheduled: boolean;
  isUnused: boolean;
  /** Offers to fill it from the person who runs the report. */
  mayFill: boolean;
  onMove: (to: number) => void;
  onRemove: () => void;
}

export function ParameterRow(props: Props): ReactElement {
  const { parameter, index, isLast, mayFill, onChange, onDeclare, onMove, onRemove } = props;
  const number = index + 1;
  const bound = (key: 'name' | 'label' | 'type'): Pick<TextFieldProps, 'value' | 'onChange'> => ({
    value: parameter[key],
    onChange: ({ target }) => onChange({ [key]: target.value }),
  });
  const preset = parameter.from === undefined && <DefaultInput {...{ parameter, onChange }} />;
  // A query comes before the default that is chosen from it.
  const isQuery = hasChoicesQuery(parameter);
  const notes = [
    props.isScheduled && scheduleNote(parameter),
    props.isUnused && `No query uses :${parameter.name} yet.`,
  ].filter(Boolean);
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
        {!isQuery && preset}
        {parameter.type === 'choice' && (
          <ChoicesInputs {...{ parameter, index, onChange, onDeclare }} />
        )}
        {isQuery && preset}
        {notes.length > 0 && (
          <FormHelperText sx={{ ...WHOLE_WIDTH, mt: -0.5 }}>{notes.join(' ')}</FormHelperText>
        )}
        <ParameterOptions {...{ parameter, mayFill, onChange }} />
      </Box>
      <Box sx={{ display: 'grid', pt: 3.5 }}>
        <IconAction label={`Remove parameter ${number}`} onClick={onRemove}>
          <Close />
        </IconAction>
        {index > 0 && (
          <IconAction label={`Move parameter ${number} up`} onClick={() => onMove(index - 1)}>
            <ArrowUpward data-move="up" />
          </IconAction>
        )}
        {!isLast && (
          <IconAction label={`Move parameter ${number} down`} onClick={() => onMove(index + 1)}>
            <ArrowDownward data-move="down" />
          </IconAction>
        )}
      </Box>
    </Paper>
  );
}
