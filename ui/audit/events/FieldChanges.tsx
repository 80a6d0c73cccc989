import Box from '@mui/material/Box';
import { Fragment, type ReactElement, type ReactNode } from 'react';
import { useGetList } from 'react-admin';
import type { AuditEvent } from '../../../contracts/audit.ts';
import { DEFAULT_DATA_SOURCE } from '../../../contracts/reports.ts';
import { TextDiff } from '../../components/TextDiff.tsx';
import { NEWEST_FIRST } from '../AuditPanel.tsx';
import { useZone } from '../zone.ts';
import { fieldLabel, valueText } from './change-text.ts';

type Change = AuditEvent['changes'][number];

/** The name comes from the audit trail, which an auditor may read and which outlasts the source. */
function DataSourceName({ id }: { id: string }): string {
  const isBuiltIn = id === DEFAULT_DATA_SOURCE;
  const { data, isPending } = useGetList<AuditEvent>(
    'audit/events',
    {
      filter: { resourceType: 'data_source', resourceId: id },
      sort: NEWEST_FIRST,
      pagination: { page: 1, perPage: 1 },
    },
    { enabled: !isBuiltIn },
  );
  if (isBuiltIn) return 'The built-in warehouse';
  return isPending ? '…' : (data?.[0]?.resourceName ?? id);
}

function ChangedValue({ change }: { change: Change }): ReactElement {
  const zone = useZone();
  const before = valueText(change.field, change.before, zone);
  const after = valueText(change.field, change.after, zone);
  if (change.field === 'query' || `${before}${after}`.includes('\n')) {
    return <TextDiff before={before} after={after} />;
  }
  const shown = (text: string): ReactNode =>
    change.field === 'dataSourceId' ? <DataSourceName id={text} /> : text;
  return (
    <>
      {before !== '' && (
        <>
          <Box component="del" sx={{ color: 'text.secondary' }}>
            {shown(before)}
          </Box>
          {' → '}
        </>
      )}
      <Box component="ins" sx={{ textDecoration: 'none', fontWeight: 550 }}>
        {after ? shown(after) : 'none'}
      </Box>
    </>
  );
}

/** Each field's value before and after an event. SQL and lists are compared line by line. */
export function FieldChanges({ changes }: { changes: Change[] }): ReactElement {
  return (
    <Box
      component="dl"
      sx={{
        display: 'grid',
        gridTemplateColumns: { xs: '1fr', sm: '130px 1fr' },
        gap: '4px 16px',
        m: 0,
        mt: 1,
        p: 1.5,
        borderRadius: 1,
        typography: 'body2',
        bgcolor: 'background.subtle',
      }}
    >
      {changes.map((change) => (
        <Fragment key={change.field}>
          <Box component="dt" sx={{ color: 'text.secondary' }}>
            {fieldLabel(change.field)}
          </Box>
          <Box component="dd" sx={{ m: 0, minWidth: 0 }}>
            <ChangedValue change={change} />
          </Box>
        </Fragment>
      ))}
    </Box>
  );
}
