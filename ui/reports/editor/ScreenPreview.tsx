import EditOutlined from '@mui/icons-material/EditOutlined';
import ExpandMore from '@mui/icons-material/ExpandMore';
import { Box, IconButton, Stack, Typography } from '@mui/material';
import { memo, type ReactElement, useEffect, useRef } from 'react';
import { type ColumnView, rowsIn, type SectionView } from '../../../contracts/views.ts';
import { IconAction } from '../../components/buttons.tsx';
import { formatCount } from '../../components/format.ts';
import { Problem } from '../../components/States.tsx';
import { Dashboard, DashboardItem } from '../results/Dashboard.tsx';
import { SectionBody } from '../results/SectionBody.tsx';
import type { KeyedSection } from '../sql/usePreview.ts';
import type { OpenColumn } from './ColumnMenu.tsx';
import { hiddenColumns, remedyFor, type SectionChange } from './layout-edits.ts';
import { HiddenChips, LINK_MARK } from './LayoutInputs.tsx';
import type { LivePreview } from './useLivePreview.ts';
import { type Sections, titleOf } from './useSections.ts';

interface RowsProps {
  sectionKey: number;
  view: SectionView;
  openColumn: OpenColumn;
}

/** Is drawn again only for a new view, and not for each key that is typed beside it. */
const Rows = memo(function Rows({ sectionKey, view, openColumn }: RowsProps): ReactElement {
  const menuButton = ({ name, label, link }: ColumnView): ReactElement => (
    <>
      {link && LINK_MARK}
      <IconButton
        aria-label={`Format ${label}`}
        aria-haspopup="dialog"
        onClick={({ currentTarget }) => openColumn(sectionKey, name, currentTarget)}
        sx={{ p: '3px', my: -0.5, mr: -1 }}
      >
        <ExpandMore sx={{ fontSize: 18 }} />
      </IconButton>
    </>
  );
  const { table } = view;
  const reach = table && rowsIn(table) < table.rowCount && (
    <Typography variant="caption" color="textSecondary">
      The first {rowsIn(table)} of {formatCount(table.rowCount, 'row')}
    </Typography>
  );
  return (
    <SectionBody view={{ ...view, warnings: [] }} headerAction={menuButton} pagination={reach} />
  );
});

interface WarningsProps {
  section: KeyedSection;
  view: SectionView;
  /** Names the section, where the warnings do not stand in it. */
  prefix?: string;
  onChange: (change: SectionChange) => void;
}

/** The server's warnings, each with a button that takes its cause out of the layout. */
export function LayoutWarnings(props: WarningsProps): ReactElement[] {
  const { section, view, prefix, onChange } = props;
  return view.warnings.map((warning) => {
    const remedy = remedyFor(warning, section);
    return (
      <Problem
        key={warning}
        severity="warning"
        remedy={remedy?.label}
        onRemedy={() => remedy && onChange(remedy.change)}
      >
        {prefix ? `${prefix}: ${warning}` : warning}
      </Problem>
    );
  });
}

interface Props {
  sections: Sections;
  preview: LivePreview;
  openColumn: OpenColumn;
}

/** The sections as the result page shows them, with a menu on each column. */
export function ScreenPreview({ sections, preview, openColumn }: Props): ReactElement {
  const { list, opened } = sections;
  const openedBody = useRef<HTMLDivElement>(null);
  const isOpenedDrawn = opened !== null && preview.viewOf(opened) !== undefined;
  useEffect(() => {
    // Only the preview's own side scrolls. On a narrow screen that is none, and the page stays put.
    const item = openedBody.current?.closest('section');
    const side = item?.closest('[data-scrolls]');
    if (!item || !side) return;
    side.scrollBy(0, item.getBoundingClientRect().top - side.getBoundingClientRect().top - 16);
  }, [opened, isOpenedDrawn]);

  return (
    <Dashboard>
      {list.map((section, index) => {
        const { key } = section;
        const view = preview.viewOf(key);
        if (!view) return null;
        const title = titleOf(section, index);
        const onChange = (change: SectionChange): void => sections.change(key, change);
        const edit = (
          <IconAction label={`Edit ${title}`} onClick={() => sections.reveal(key)}>
            <EditOutlined />
          </IconAction>
        );
        return (
          <DashboardItem key={key} title={title} view={view} actions={edit}>
            <Stack ref={key === opened ? openedBody : undefined} spacing={1.5} useFlexGap>
              <LayoutWarnings {...{ section, view, onChange }} />
              <Rows sectionKey={key} view={view} openColumn={openColumn} />
              {hiddenColumns(section, view).length > 0 && (
                <Box sx={{ display: 'flex', flexWrap: 'wrap', gap: 0.5 }}>
                  <HiddenChips {...{ section, view, onChange }} />
                </Box>
              )}
            </Stack>
          </DashboardItem>
        );
      })}
    </Dashboard>
  );
}
