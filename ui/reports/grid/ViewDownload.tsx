import { Button, ListSubheader, Menu, MenuItem } from '@mui/material';
import { type ReactElement, useState } from 'react';
import type { GridQuery } from '../../../contracts/grid.ts';
import { useActions } from '../../api/data-provider.ts';
import { withQuery } from '../../api/request.ts';
import { useDownload } from '../../components/buttons.tsx';
import { formatCount } from '../../components/format.ts';
import type { FinishedRun } from '../results/chart-choice.ts';
import { MAX_FETCHED_ROWS } from '../runs/Downloads.tsx';

interface Props {
  run: FinishedRun;
  section: number;
  query: GridQuery;
  /** Of the rows that match, or null while they are on their way. */
  rowCount: number | null;
}

/** Downloads one table as it is sorted and filtered. The run's own buttons give all of it. */
export function ViewDownload({ run, section, query, rowCount }: Props): ReactElement {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const { download, streamDownload } = useActions();
  const addressOf = (url: string): string => withQuery(url, { section, ...query });
  const pdf = run.pdfUrl && addressOf(run.pdfUrl);
  // Only a fetch can show why a PDF was refused.
  const { run: start, icon } = useDownload((path) =>
    (rowCount ?? 0) > MAX_FETCHED_ROWS && path !== pdf ? streamDownload(path) : download(path),
  );
  const files = Object.entries({ CSV: run.downloadUrl, Excel: run.excelUrl, PDF: run.pdfUrl });
  function choose(url: string): void {
    setAnchor(null);
    start(addressOf(url));
  }
  return (
    <>
      <Button
        size="small"
        startIcon={icon}
        disabled={rowCount === null}
        aria-haspopup="menu"
        aria-expanded={anchor !== null}
        onClick={({ currentTarget }) => setAnchor(currentTarget)}
      >
        Download This View
      </Button>
      <Menu
        anchorEl={anchor}
        open={anchor !== null}
        onClose={() => setAnchor(null)}
        slotProps={{ list: { 'aria-label': 'Format of this view' } }}
      >
        <ListSubheader
          role="presentation"
          sx={{ typography: 'caption', py: 0.5, bgcolor: 'transparent' }}
        >
          {formatCount(rowCount ?? 0, 'row')}, as shown here
        </ListSubheader>
        {files.map(
          ([name, url]) =>
            url && (
              <MenuItem key={name} onClick={() => choose(url)}>
                {name}
              </MenuItem>
            ),
        )}
      </Menu>
    </>
  );
}
