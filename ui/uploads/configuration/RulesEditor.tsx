import { Alert, Card, Typography } from '@mui/material';
import type { ReactElement } from 'react';
import type { Table } from '../../../contracts/tables.ts';
import { dataTypeOf, type ValidationRule } from '../../../contracts/upload-rules.ts';
import type { Upload } from '../../../contracts/uploads.ts';
import { useField } from '../../components/Inputs.tsx';
import { ownRulesOf, type RulesByColumn, sampleOf, sampleTypeOf } from './column-rules.ts';
import { ColumnRules } from './ColumnRules.tsx';
import { columnsOf } from './draft.ts';
import { findColumn } from './suggestions.ts';
import { useDraft } from './useDraft.ts';

interface Props {
  table: Table | undefined;
  /** The configuration as it is saved, if it is. */
  upload: Upload | undefined;
}

export function RulesEditor({ table, upload }: Props): ReactElement {
  const [draft] = useDraft();
  const { value, onChange, error, ref } = useField<RulesByColumn>('validationRules');
  const columns = columnsOf(draft);

  function put(column: string, rules: ValidationRule[]): void {
    onChange([...value.filter((entry) => entry.column !== column), { column, rules }]);
  }

  if (columns.length === 0) {
    return (
      <Typography variant="body2" color="textSecondary">
        Map some columns to set their rules. Each is required unless you say otherwise.
      </Typography>
    );
  }
  return (
    <>
      <div ref={ref} tabIndex={-1} style={{ marginBottom: error ? 0 : -16 }}>
        {error && <Alert severity="error">{error}</Alert>}
      </div>
      <Card component="ul" sx={{ m: 0, p: 0, listStyle: 'none' }}>
        {columns.map((mapped, index) => (
          <ColumnRules
            key={index}
            mapped={mapped}
            rules={ownRulesOf(draft, mapped.column)}
            stored={table && findColumn(table, mapped.column)}
            sample={sampleOf(draft, mapped.column)}
            sampleType={sampleTypeOf(draft, mapped.column)}
            savedType={dataTypeOf(upload?.validationRules ?? [], mapped.column)}
            defaultType={table ? 'As in the table' : 'Not set (text)'}
            onChange={(rules) => put(mapped.column, rules)}
          />
        ))}
      </Card>
    </>
  );
}
