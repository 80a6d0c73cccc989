import { Box, Chip } from '@mui/material';
import type { ReactElement } from 'react';
import type { Attributes } from '../../contracts/attributes.ts';
import { formatNumber } from './format.ts';

const LINE = { display: 'flex', flexWrap: 'wrap', alignItems: 'center', gap: 0.5, minWidth: 0 };

/** Each name with its values. They are chips, since a value may hold a comma. */
export function AttributeList(props: { attributes: Attributes; most: number }): ReactElement {
  const { attributes, most } = props;
  return (
    <Box sx={{ display: 'grid', gap: 0.5, typography: 'body2', overflowWrap: 'anywhere' }}>
      {Object.entries(attributes).map(([name, values]) => (
        <Box key={name} sx={LINE}>
          {name}:
          {values.slice(0, most).map((value) => (
            <Chip key={value} label={value} title={value} sx={{ maxWidth: 220 }} />
          ))}
          {values.length > most && `and ${formatNumber(values.length - most)} more`}
        </Box>
      ))}
    </Box>
  );
}
