import { Alert, Box, Button, Typography } from '@mui/material';
import { type ReactElement, useState } from 'react';
import type { ColumnLink } from '../../../contracts/layout.ts';
import type { InstantReport } from '../../../contracts/reports.ts';
import { isRefusal } from '../../api/api-error.ts';
import { useApi } from '../../api/hooks.ts';
import { apiPath } from '../../api/resources.ts';
import { FormChecks } from '../../components/CheckedForm.tsx';
import { Choice } from '../../components/Choice.tsx';
import { passesChecks } from '../../components/form-checks.ts';
import { Modal } from '../../components/Modal.tsx';
import { LoadingState, Problem } from '../../components/States.tsx';
import { RESOURCES } from '../kinds.ts';
import {
  columnFor,
  inputsOf,
  type LinkInput,
  missingDate,
  type Passed,
  passedByName,
  passedTo,
} from './link-edits.ts';
import { LinkTargetInput } from './LinkTargetInput.tsx';

const NOT_PASSED: Record<LinkInput['otherwise'], string> = {
  asked: 'None: ask the reader',
  default: 'None: use its default',
  all: 'None: all',
  period: 'None: keep the period',
};
const COLUMNS = { xs: 'minmax(0, 1fr)', sm: 'repeat(2, minmax(0, 1fr))' };

interface PassedProps {
  inputs: LinkInput[];
  columns: string[];
  passed: Passed;
  onChange: (passed: Passed) => void;
}

function PassedInputs({ inputs, columns, passed, onChange }: PassedProps): ReactElement {
  if (inputs.length === 0)
    return (
      <Typography>This report asks for nothing, so every row leads to the same page.</Typography>
    );

  function choose(name: string, column: string | undefined): void {
    const others = Object.entries(passed).filter(([other]) => other !== name);
    onChange(column === undefined ? Object.fromEntries(others) : { ...passed, [name]: column });
  }
  function problemWith(name: string): string | undefined {
    if (name === missingDate(passed)) return 'Pass both dates, or neither. One column can be both.';
    const column = columnFor(passed, name)?.toLowerCase();
    const isShown = column === undefined || columns.some((each) => each.toLowerCase() === column);
    return isShown ? undefined : 'The table does not show this column.';
  }

  const labels = Object.fromEntries(columns.map((column) => [column, column]));
  const asked = inputs.filter(
    ({ name, otherwise }) => otherwise === 'asked' && columnFor(passed, name) === undefined,
  );
  return (
    <>
      <Typography variant="body2" color="textSecondary">
        Choose the column that fills each of its values.
      </Typography>
      <Box sx={{ display: 'grid', gap: 2, gridTemplateColumns: COLUMNS }}>
        {inputs.map(({ name, label, otherwise }) => (
          <Choice
            key={name}
            {...{ label, labels }}
            blank={NOT_PASSED[otherwise]}
            value={columnFor(passed, name)}
            onChange={(column) => choose(name, column)}
            error={problemWith(name) !== undefined}
            helperText={problemWith(name)}
          />
        ))}
      </Box>
      {asked.length > 0 && (
        <Alert severity="warning">
          No column fills {asked.map(({ label }) => label).join(', ')}, which the report requires.
          The reader must fill that in before it runs.
        </Alert>
      )}
    </>
  );
}

interface Props {
  name: string;
  link: ColumnLink | undefined;
  /** Those whose values can be passed. */
  columns: string[];
  onChange: (link: ColumnLink | undefined) => void;
  onClose: () => void;
}

/** Chooses the report that a column's cells lead to, and what each row passes to it. */
export function LinkDialog({ name, link, columns, onChange, onClose }: Props): ReactElement {
  const linked = useApi<InstantReport>(apiPath(RESOURCES.instant_report, link?.reportId ?? ''), {
    enabled: link !== undefined,
    gcTime: 0,
  });
  const [chosen, setChosen] = useState<InstantReport>();
  const [typed, setTyped] = useState(link?.parameters ?? {});
  const [error, setError] = useState<string>();
  const [checks] = useState(() => new Set<() => HTMLElement | null>());
  const target = chosen ?? linked.data;
  const inputs = target ? inputsOf(target) : [];
  const passed = passedTo(inputs, typed);

  function choose(report: InstantReport): void {
    if (report.id !== target?.id) setTyped(passedByName(inputsOf(report), columns));
    setChosen(report);
    setError(undefined);
  }
  function finish(next: ColumnLink | undefined): void {
    onChange(next);
    onClose();
  }
  function apply(): void {
    if (!passesChecks(checks)) return;
    if (!target) setError('Choose a report');
    else if (!missingDate(passed)) finish({ reportId: target.id, parameters: passed });
  }

  const actions = (
    <>
      {link && (
        <Button color="error" onClick={() => finish(undefined)} sx={{ mr: 'auto', ml: -1.75 }}>
          Remove Link
        </Button>
      )}
      <Button variant="outlined" onClick={onClose}>
        Cancel
      </Button>
      <Button variant="contained" onClick={apply}>
        Apply
      </Button>
    </>
  );
  const isGone = isRefusal(linked.error);
  return (
    <Modal
      title="Link to a Report"
      subtitle={`A click on a cell of ${name} opens another report for that row. Only readers who may run it see the link.`}
      {...{ actions, onClose }}
    >
      {!target && linked.error && (
        <Problem severity="warning" remedy={isGone ? undefined : 'Retry'} onRemedy={linked.refetch}>
          {isGone
            ? 'This link leads to a report that was deleted, or that you may not see.'
            : `The linked report could not be loaded. ${linked.error.message}`}
        </Problem>
      )}
      {linked.isLoading ? (
        <LoadingState height={80} />
      ) : (
        <FormChecks value={checks}>
          <LinkTargetInput value={target ?? null} error={error} onChange={choose} />
        </FormChecks>
      )}
      {target && <PassedInputs {...{ inputs, columns, passed }} onChange={setTyped} />}
    </Modal>
  );
}
