import Box from '@mui/material/Box';
import { Fragment, type ReactElement } from 'react';
import type { AuditEvent } from '../../../contracts/audit.ts';
import { TextDiff } from '../../components/TextDiff.tsx';
import { useZone } from '../zone.ts';
import { fieldLabel, valueText } from './change-text.ts';

type Change = AuditEvent['changes'][number];

function ChangedValue({ change }: { change: Change }): ReactElement {
  const zone = useZone();
  const before = valueText(change.field, change.before, zone);
  const after = valueText(change.field, change.after, zone);
  if (change.field === 'query' || `${before}${after}`.includes('\n')) {
    return <TextDiff before={before} after={after} />;
  }
  return (
    <>
      {before !== '' && (
        <>
          <Box component="del" sx={{ color: 'text.secondary' }}>
            {before}
          </Box>
          {' → '}
        </>
      )}
      <Box component="ins" sx={{ textDecoration: 'none', fontWeight: 550 }}>
        {after || 'none'}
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
