import type { Diagnostic } from '@codemirror/lint';
import TableChartOutlined from '@mui/icons-material/TableChartOutlined';
import { Alert, Box, Button, FormHelperText } from '@mui/material';
import {
  type KeyboardEvent,
  type ReactElement,
  type ReactNode,
  Suspense,
  useId,
  useMemo,
  useState,
} from 'react';
import { useWatch } from 'react-hook-form';
import { usableBy } from '../../../contracts/choices.ts';
import type { DatabaseSchema } from '../../../contracts/data-sources.ts';
import { DATE_PLACEHOLDERS } from '../../../contracts/parameters.ts';
import type { ReportDefinition, ReportKind } from '../../../contracts/reports.ts';
import { useApi } from '../../api/hooks.ts';
import { apiPath } from '../../api/resources.ts';
import { useCurrentUser } from '../../auth/useCurrentUser.ts';
import type { Field } from '../../components/Inputs.tsx';
import { onDemand } from '../../components/onDemand.tsx';
import { LoadingState, Problem } from '../../components/States.tsx';
import { tidyParameters } from '../form/parameter-drafts.ts';
import { RESOURCES } from '../kinds.ts';
import type { PreviewFailure } from './preview-failure.ts';
import { type QueryWarning, queryWarnings, withoutCharacter } from './query-warnings.ts';
import { useSettled } from './useSettled.ts';

const SqlEditor = onDemand(() => import('./SqlEditor.tsx'));

const OF_SECTION = {
  label: 'SQL Query',
  hint: 'To ask for dates, use :start_date and :end_date. Ctrl+Enter shows a preview.',
  example: 'SELECT * FROM orders WHERE order_date BETWEEN :start_date AND :end_date',
  minHeight: 168,
};
const OF_CHOICES = {
  label: 'Choices Query',
  hint: 'The first column is the value, and a second is its label. It can use the dates, and the parameters above this one.',
  example: 'SELECT id, name FROM customers ORDER BY name',
  minHeight: 80,
};
export const OF_WAIT = {
  label: 'Wait Until',
  hint: 'A query whose first cell is true or false. It can use the dates and the parameters.',
  example: 'SELECT is_closed FROM periods WHERE last_day = :end_date',
  minHeight: 80,
};
const TYPING_PAUSE_MS = 500;

/** Lets the editor work while the tables are loading, or the database is down. */
const NO_TABLES: DatabaseSchema = { dialect: 'postgres', tables: [] };

export interface Tables {
  schema: DatabaseSchema;
  error: Error | null;
}

/** Admins can look at any data source. Others see that of the report which they edit or write. */
export function useTables(kind: ReportKind, reportId: string | undefined): Tables {
  const dataSourceId = useWatch<ReportDefinition, 'dataSourceId'>({ name: 'dataSourceId' });
  const asAuthor = `/authoring/data-sources/${encodeURIComponent(dataSourceId)}`;
  const asUser = reportId ? apiPath(RESOURCES[kind], reportId) : asAuthor;
  const owner = useCurrentUser().may('manageDataSources')
    ? apiPath('data-sources', dataSourceId)
    : asUser;
  const { data, error } = useApi<DatabaseSchema>(`${owner}/schema`, {
    enabled: dataSourceId !== '',
    refetchOnWindowFocus: false,
  });
  return { schema: data ?? NO_TABLES, error };
}

export function isRunShortcut({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return key === 'Enter' && (ctrlKey || metaKey);
}

interface Props {
  query: Omit<Field<string>, 'ref'> & Partial<Pick<Field<string>, 'ref'>>;
  tables: Tables;
  /** The place of the parameter whose choices it gives. Without one, it is a section's. */
  choicesAt?: number;
  /** For a query that is neither. */
  look?: typeof OF_SECTION;
  /** Why the latest preview of this query failed. */
  failure?: PreviewFailure;
  /** Further buttons, after Tables. */
  actions: ReactNode;
  /** Adds a parameter for a placeholder that lacks one. */
  onDeclare: (name: string) => void;
}

/** One query of the report form around it, with completion, its tables and its warnings. */
export function SqlInput(props: Props): ReactElement {
  const { query, tables, choicesAt, failure, actions, onDeclare } = props;
  const { schema } = tables;
  const drafts = useWatch<ReportDefinition, 'parameters'>({ name: 'parameters' });
  const parameters = useMemo(() => tidyParameters(drafts), [drafts]);
  const choicesOf = choicesAt === undefined ? undefined : parameters[choicesAt];
  const { hint, ...look } = props.look ?? (choicesAt === undefined ? OF_SECTION : OF_CHOICES);
  const [showTables, setShowTables] = useState(false);
  const helpId = useId();

  // A new list would reconfigure the editor, and each key in a query of choices gives new parameters.
  const usable = choicesOf ? usableBy(choicesOf, parameters) : parameters;
  const names = usable.map(({ name }) => name).join('\n');
  const placeholders = useMemo(
    () => [...DATE_PLACEHOLDERS, ...names.split('\n').filter(Boolean)],
    [names],
  );
  const settled = useSettled(query.value, TYPING_PAUSE_MS);
  const warnings = useMemo(
    () => queryWarnings(settled, schema, placeholders, parameters, choicesOf),
    [settled, schema, placeholders, parameters, choicesOf],
  );
  const distinct = new Map(warnings.map((warning) => [warning.message, warning]));

  // A mark's offsets hold only for the text that they were found in.
  const marks: Diagnostic[] =
    settled === query.value ? warnings.map((each) => ({ ...each, severity: 'warning' })) : [];
  if (failure?.place && failure.query === query.value) {
    marks.push({ ...failure.place, severity: 'error', message: failure.message });
  }

  function mend({ undeclared, replaceable }: QueryWarning): void {
    if (undeclared) onDeclare(undeclared);
    if (replaceable) query.onChange(withoutCharacter(query.value, schema.dialect, replaceable));
  }
  const focusEditor = (field: HTMLElement | null): void =>
    query.ref?.({ focus: () => field?.querySelector<HTMLElement>('[role="textbox"]')?.focus() });

  return (
    <>
      <Box ref={focusEditor} sx={{ containerType: 'inline-size' }}>
        <Box sx={{ display: 'flex', flexWrap: 'wrap', alignItems: 'center', mb: 0.5 }}>
          <Box aria-hidden sx={{ mr: 'auto', fontSize: 13, fontWeight: 550 }}>
            {look.label}
          </Box>
          <div>
            <Button
              size="small"
              startIcon={<TableChartOutlined />}
              aria-expanded={showTables}
              onClick={() => setShowTables(!showTables)}
            >
              Tables
            </Button>
            {actions}
          </div>
        </Box>
        <Suspense fallback={<LoadingState height={look.minHeight + 2} />}>
          <SqlEditor
            {...look}
            {...{ schema, placeholders, marks, showTables }}
            value={query.value}
            onChange={query.onChange}
            describedBy={helpId}
            invalid={query.error !== undefined}
          />
        </Suspense>
        <FormHelperText id={helpId} error={query.error !== undefined}>
          {query.error ?? hint}
        </FormHelperText>
      </Box>
      {tables.error && !choicesOf && !props.look && (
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
    </>
  );
}
