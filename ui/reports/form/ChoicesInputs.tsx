import PlayArrowOutlined from '@mui/icons-material/PlayArrowOutlined';
import { Box, Button, TextField } from '@mui/material';
import { type KeyboardEvent, type ReactElement, useState } from 'react';
import type { Parameter } from '../../../contracts/parameters.ts';
import { Switcher } from '../../components/Switcher.tsx';
import { Labelled } from '../editor/Labelled.tsx';
import { failureOfQuery } from '../sql/preview-failure.ts';
import { isRunShortcut, SqlInput, useTables } from '../sql/SqlInput.tsx';
import { useDraftChoices, useDrafting } from '../sql/useDraftChoices.ts';
import { hasChoicesQuery } from './parameter-drafts.ts';
import { TriedChoices } from './TriedChoices.tsx';

const SOURCES = { list: 'A List', query: 'A Query' };
const STACK = { display: 'grid', gridTemplateColumns: 'minmax(0, 1fr)' };

export interface ChoicesProps {
  parameter: Parameter;
  /** Its place among the report's parameters. */
  index: number;
  onChange: (change: Partial<Parameter>) => void;
  /** Adds a parameter above this one, where its query can use it. */
  onDeclare: (name: string) => void;
}

function ChoicesQueryInput({ parameter, index, onChange, onDeclare }: ChoicesProps): ReactElement {
  const { name, choicesQuery: sql = '' } = parameter;
  const { kind, reportId } = useDrafting();
  const tables = useTables(kind, reportId);
  const tried = useDraftChoices(name, 'default');
  // The Default input shares the answer, and opening that must not unfold a table here.
  const [isShown, setShown] = useState(false);

  function run(): void {
    setShown(true);
    tried.load();
  }
  function runOnShortcut(event: KeyboardEvent): void {
    if (!isRunShortcut(event)) return;
    event.preventDefault();
    event.stopPropagation();
    run();
  }

  return (
    <Box data-runs-itself onKeyDownCapture={runOnShortcut} sx={{ ...STACK, gap: 1 }}>
      <SqlInput
        {...{ tables, onDeclare }}
        choicesAt={index}
        query={{
          value: sql,
          onChange: (choicesQuery) => onChange({ choicesQuery }),
          error: undefined,
        }}
        failure={tried.error ? failureOfQuery(tried.error, sql) : undefined}
        actions={
          <Button size="small" startIcon={<PlayArrowOutlined />} onClick={run}>
            Try
          </Button>
        }
      />
      {isShown && <TriedChoices {...{ parameter, tried }} />}
    </Box>
  );
}

/** A parameter's choices: a typed list, or a query. */
export function ChoicesInputs(props: ChoicesProps): ReactElement {
  const { parameter, onChange } = props;
  const isQuery = hasChoicesQuery(parameter);
  const [putAside, setPutAside] = useState('');

  function choose(source: keyof typeof SOURCES): void {
    setPutAside(parameter.choicesQuery ?? '');
    onChange({ choicesQuery: source === 'query' ? putAside : undefined });
  }

  return (
    <Box sx={{ ...STACK, gridColumn: '1 / -1', gap: 1.5 }}>
      {parameter.from === undefined && (
        <Labelled label="Choices From">
          <Switcher
            label="Choices from"
            labels={SOURCES}
            value={isQuery ? 'query' : 'list'}
            onChange={choose}
          />
        </Labelled>
      )}
      {isQuery ? (
        <ChoicesQueryInput {...props} />
      ) : (
        <TextField
          multiline
          minRows={2}
          maxRows={6}
          label="Choices"
          helperText="One on each line."
          value={parameter.choices?.join('\n') ?? ''}
          onChange={({ target }) => onChange({ choices: target.value.split('\n') })}
        />
      )}
    </Box>
  );
}
