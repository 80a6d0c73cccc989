import { Box } from '@mui/material';
import type { ReactElement } from 'react';
import { sectionName } from '../../../contracts/layout.ts';
import type { InstantReport } from '../../../contracts/reports.ts';
import { CodeBlock } from '../../components/CodeBlock.tsx';

/** The SQL of each section. */
export function Queries({ report }: { report: InstantReport }): ReactElement[] {
  return report.sections.map(({ query }, index, { length }) => (
    <div key={index}>
      <Box sx={{ mb: 0.75, fontSize: 13, fontWeight: 550 }}>
        {length > 1 ? sectionName(report, index) : 'Query'}
      </Box>
      <CodeBlock>{query}</CodeBlock>
    </div>
  ));
}
