import { Box, Button, type ButtonProps, Menu, MenuItem, Typography } from '@mui/material';
import { type ReactElement, type ReactNode, useState } from 'react';
import { useLocation } from 'react-router';
import type { Execution } from '../../../contracts/executions.ts';
import { useActions } from '../../api/data-provider.ts';
import { withQuery } from '../../api/request.ts';
import { DownloadButton, type DownloadProps, useDownload } from '../../components/buttons.tsx';
import { readQuery } from '../grid/address.ts';
import { isNarrowing } from '../grid/conditions.ts';
import { allRowsOf, type Counted } from './row-counts.ts';

/** A larger result is streamed to disk by the browser, and not held by the page. */
export const MAX_FETCHED_ROWS = 100_000;

type MenuProps = DownloadProps & Pick<Counted, 'sections'>;

/** A CSV file holds one table, so a report with several sections has a file for each. */
function CsvMenu({ path, start, sections, ...button }: MenuProps): ReactElement {
  const [anchor, setAnchor] = useState<HTMLElement | null>(null);
  const { run, icon } = useDownload(start);
  function choose(section: number): void {
    setAnchor(null);
    run(withQuery(path, { section }));
  }
  return (
    <>
      <Button
        {...button}
        startIcon={icon}
        aria-haspopup="menu"
        aria-expanded={anchor !== null}
        onClick={({ currentTarget }) => setAnchor(currentTarget)}
      />
      <Menu
        anchorEl={anchor}
        open={anchor !== null}
        onClose={() => setAnchor(null)}
        slotProps={{ list: { 'aria-label': 'Section to download as CSV' } }}
      >
        {sections.map(({ title }, index) => (
          <MenuItem key={index} onClick={() => choose(index)} sx={{ whiteSpace: 'normal' }}>
            {title}
          </MenuItem>
        ))}
      </Menu>
    </>
  );
}

/** Says that these files ignore the filters of the tables on the same page. */
function WholeNote({ sections }: Pick<Counted, 'sections'>): ReactNode {
  const { search } = useLocation();
  if (!sections.some((_, at) => isNarrowing(readQuery(search, at).query.filter))) return null;
  return (
    <Typography variant="caption" sx={{ alignSelf: 'center', color: 'text.secondary' }}>
      Unfiltered:
    </Typography>
  );
}

interface Props extends Pick<ButtonProps, 'variant' | 'size'> {
  run: Counted & Pick<Execution, 'downloadUrl' | 'excelUrl' | 'pdfUrl'>;
  /** Shown when there are no files. */
  none?: ReactNode;
}

export function Downloads({ run, none, size = 'small', variant }: Props): ReactNode {
  const { streamDownload } = useActions();
  const { downloadUrl, excelUrl, pdfUrl, sections } = run;
  if (!downloadUrl || !excelUrl) return none;
  const start = allRowsOf(run) > MAX_FETCHED_ROWS ? streamDownload : undefined;
  const csv = { path: downloadUrl, start, size, variant, children: 'CSV' };
  return (
    <Box sx={{ display: 'inline-flex', ...(variant && { flexWrap: 'wrap', gap: 1 }) }}>
      {variant && <WholeNote sections={sections} />}
      {sections.length > 1 ? <CsvMenu {...csv} sections={sections} /> : <DownloadButton {...csv} />}
      <DownloadButton path={excelUrl} start={start} size={size} variant={variant}>
        Excel
      </DownloadButton>
      {/* A PDF's row limit keeps it small, and only a fetch can show why one was refused. */}
      {pdfUrl && (
        <DownloadButton path={pdfUrl} size={size} variant={variant}>
          PDF
        </DownloadButton>
      )}
    </Box>
  );
}
