import type { Diagnostic } from '@codemirror/lint';
import Add from '@mui/icons-material/Add';
import PlayArrowOutlined from '@mui/icons-material/PlayArrowOutlined';
import TableChartOutlined from '@mui/icons-material/TableChartOutlined';
import { Alert, Box, Button, FormHelperText } from '@mui/material';
import {
  type KeyboardEvent,
  type ReactElement,
  Suspense,
  useEffect,
  useId,
  useMemo,
  useState,
} from 'react';
import { useWatch } from 'react-hook-form';
import type { DatabaseSchema } from '../../../contracts/data-sources.ts';
import { DATE_PLACEHOLDERS, type Parameter } from '../../../contracts/parameters.ts';
import type { ReportDefinition, ReportKind } from '../../../contracts/reports.ts';
import { useApi } from '../../api/hooks.ts';
import { apiPath } from '../../api/resources.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import { useField } from '../../components/Inputs.tsx';
import { onDemand } from '../../components/onDemand.tsx';
import { LoadingState, Problem } from '../../components/States.tsx';
import { newParameter, ParametersInput } from '../form/ParametersInput.tsx';
import { RESOURCES } from '../kinds.ts';
import { PreviewPanel } from './PreviewPanel.tsx';
import { type QueryWarning, queryWarnings, withoutCharacter } from './query-warnings.ts';
import { usePreview } from './usePreview.ts';

const SqlEditor = onDemand(() => import('./SqlEditor.tsx'));

const HINT = 'Use :start_date and :end_date for the date range. Ctrl+Enter shows a preview.';
const TYPING_PAUSE_MS = 500;

/** What `text` was when typing last paused. */
function useSettled(text: string): string {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return settled;
}

/** Lets the editor work while the tables are loading, or the database is down. */
const NO_TABLES: DatabaseSchema = { dialect: 'postgres', tables: [] };

/** Admins can look at any data source. Others see only the one of the report that they edit. */
function useSchema(
  dataSourceId: string,
  reportPath: string,
): { schema: DatabaseSchema; error: Error | null } {
  const { may } = useCurrentUser();
  const owner = may('manageDataSources') ? apiPath('data-sources', dataSourceId) : reportPath;
  const { data, error } = useApi<DatabaseSchema>(`${owner}/schema`, {
    refetchOnWindowFocus: false,
  });
  return { schema: data ?? NO_TABLES, error };
}

/** A report's query, with its parameters and a preview. */
export function QueryInput(props: { kind: ReportKind; reportId?: string }): ReactElement {
  const { kind, reportId } = props;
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
  const distinct = new Map(warnings.map((warning) => [warning.message, warning]));

  // A mark's offsets hold only for the text that they were found in.
  const marks: Diagnostic[] =
    settled === query.value ? warnings.map((each) => ({ ...each, severity: 'warning' })) : [];
  const { outcome, form } = preview;
  if (outcome?.place && outcome.query === query.value) {
    marks.push({ ...outcome.place, severity: 'error', message: form.problem ?? '' });
  }

  const declare = (name: string): void =>
    parameters.onChange([...parameters.value, newParameter(name)]);
  function mend({ undeclared, replaceable }: QueryWarning): void {
    if (undeclared) declare(undeclared);
    if (replaceable)
      query.onChange(withoutCharacter(query.value, tables.schema.dialect, replaceable));
  }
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
      {[...distinct.values()].map((warning) => (
        <Problem
          key={warning.message}
          severity="warning"
          remedy={warning.undeclared ? `Add :${warning.undeclared}` : warning.replaceable && 'Fix'}
          onRemedy={() => mend(warning)}
        >
          {warning.message}
        </Problem>
      ))}
      <ParametersInput field={parameters} />
      {preview.isOpen && <PreviewPanel preview={preview} />}
    </>
  );
}
