import GridViewOutlined from '@mui/icons-material/GridViewOutlined';
import ViewListOutlined from '@mui/icons-material/ViewListOutlined';
import { ToggleButton, ToggleButtonGroup } from '@mui/material';
import type { ReactElement } from 'react';
import { useListContext, useStore } from 'react-admin';
import { CATALOGUE_LAYOUT } from '../preferences.ts';

export type Layout = 'cards' | 'list';

export const PER_PAGE: Record<Layout, number> = { cards: 12, list: 50 };

export function useLayout(): [Layout, (layout: Layout) => void] {
  const [stored, setLayout] = useStore<Layout>(CATALOGUE_LAYOUT);
  return [stored === 'list' ? 'list' : 'cards', setLayout];
}

export function LayoutSwitcher(): ReactElement {
  const [layout, setLayout] = useLayout();
  const { setPerPage } = useListContext();

  function choose(chosen: Layout | null): void {
    if (!chosen) return;
    setLayout(chosen);
    setPerPage(PER_PAGE[chosen]);
  }
  return (
    <ToggleButtonGroup
      exclusive
      size="small"
      aria-label="Layout"
      value={layout}
      onChange={(_event, chosen) => choose(chosen)}
      sx={{ '& button': { p: 0.625 }, '& svg': { fontSize: 18 } }}
    >
      <ToggleButton value="cards" aria-label="Cards" title="Cards">
        <GridViewOutlined />
      </ToggleButton>
      <ToggleButton value="list" aria-label="Compact list" title="Compact list">
        <ViewListOutlined />
      </ToggleButton>
    </ToggleButtonGroup>
  );
}
