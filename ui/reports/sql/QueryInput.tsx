import type { Diagnostic } from '@codemirror/lint';
import Add from '@mui/icons-material/Add';
import PlayArrowOutlined from '@mui/icons-material/PlayArrowOutlined';
import TableChartOutlined from '@mui/icons-material/TableChartOutlined';
import Alert from '@mui/material/Alert';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import FormHelperText from '@mui/material/FormHelperText';
import { type KeyboardEvent, type ReactElement, Suspense, useId, useMemo, useState } from 'react';
import { useWatch } from 'react-hook-form';
import { DATE_PLACEHOLDERS, type Parameter } from '../../../contracts/parameters.ts';
import type { ReportDefinition, ReportKind } from '../../../contracts/reports.ts';
import { apiPath } from '../../api/resources.ts';
import { onDemand } from '../../components/onDemand.tsx';
import { LoadingState } from '../../components/States.tsx';
import { useField } from '../../components/useField.ts';
import { RESOURCES } from '../kinds.ts';
import { newParameter } from '../parameters/drafts.ts';
import { ParametersInput } from '../parameters/ParametersInput.tsx';
import { PreviewPanel } from './PreviewPanel.tsx';
import { queryWarnings, withoutCharacter } from './query-warnings.ts';
import { usePreview } from './usePreview.ts';
import { useSchema } from './useSchema.ts';
import { useSettled } from './useSettled.ts';
import { WarningList } from './WarningList.tsx';

const SqlEditor = onDemand(() => import('./SqlEditor.tsx'));

const HINT = 'Use :start_date and :end_date for the date range. Ctrl+Enter shows a preview.';

/** A report's query, with its parameters and a preview. */
export function QueryInput({
  kind,
  reportId,
}: {
  kind: ReportKind;
  reportId?: string;
}): ReactElement {
  const query = useField('query');
  const parameters = useField<Parameter[]>('parameters');
  const dataSourceId = useWatch<ReportDefinition, 'dataSourceId'>({ name: 'dataSourceId' });
  const tables = useSchema(dataSourceId, apiPath(RESOURCES[kind], reportId));
  const preview = usePreview(reportId);
  const [showTables, setShowTables] = useState(false);
  const helpId = useId();

  const placeholders = useMemo(
    () => [...DATE_PLACEHOLDERS, ...parameters.value.map(({ name }) => name).filter(Boolean)],
    [parameters.value],
  );
  const settled = useSettled(query.value);
  const warnings = useMemo(
    () => queryWarnings(settled, tables.schema, placeholders),
    [settled, tables.schema, placeholders],
  );

  // A mark's offsets hold only for the text that they were found in.
  const marks: Diagnostic[] =
    settled === query.value ? warnings.map((each) => ({ ...each, severity: 'warning' })) : [];
  const { outcome, form } = preview;
  if (outcome?.place && outcome.query === query.value) {
    marks.push({ ...outcome.place, severity: 'error', message: form.problem ?? '' });
  }

  const declare = (name: string): void =>
    parameters.onChange([...parameters.value, newParameter(name)]);
  const replace = (character: string): void =>
    query.onChange(withoutCharacter(query.value, tables.schema.dialect, character));
  const previewOnShortcut = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) preview.run(event);
  };
  const focusEditor = (field: HTMLElement | null): void =>
    query.ref({ focus: () => field?.querySelector<HTMLElement>('[role="textbox"]')?.focus() });

  return (
    <>
      <div ref={focusEditor} onKeyDownCapture={previewOnShortcut}>
        <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', mb: 0.5 }}>
          <Box aria-hidden sx={{ flex: { xs: '100%', sm: 1 }, fontSize: 13, fontWeight: 550 }}>
            SQL Query
          </Box>
          <Button
            size="small"
            startIcon={<TableChartOutlined />}
            aria-expanded={showTables}
            onClick={() => setShowTables(!showTables)}
          >
            Tables
          </Button>
          <Button size="small" startIcon={<Add />} onClick={() => declare('')}>
            Add Parameter
          </Button>
          <Button size="small" startIcon={<PlayArrowOutlined />} onClick={preview.run}>
            Preview
          </Button>
        </Box>
        <Suspense fallback={<LoadingState height={170} />}>
          <SqlEditor
            {...{ placeholders, marks, showTables }}
            value={query.value}
            onChange={query.onChange}
            schema={tables.schema}
            describedBy={helpId}
            invalid={query.error !== undefined}
          />
        </Suspense>
        <FormHelperText id={helpId} error={query.error !== undefined}>
          {query.error ?? HINT}
        </FormHelperText>
      </div>
      {tables.error && (
        <Alert severity="warning">The tables could not be listed. {tables.error.message}</Alert>
      )}
      <WarningList warnings={warnings} onDeclare={declare} onReplace={replace} />
      <ParametersInput field={parameters} />
      {preview.isOpen && <PreviewPanel preview={preview} />}
    </>
  );
}
