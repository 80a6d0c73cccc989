import { Box, Popover, type PopoverActions, TextField } from '@mui/material';
import { type ReactNode, useRef, useState } from 'react';
import type { ColumnLayout, Section, TotalKind } from '../../../contracts/layout.ts';
import type { ResultColumn } from '../../../contracts/rows.ts';
import type { SectionView } from '../../../contracts/views.ts';
import { Choice } from '../../components/Choice.tsx';
import { ColumnActions } from './ColumnActions.tsx';
import { FormatInputs } from './FormatInputs.tsx';
import { layoutOf, totalsFor, withColumn } from './layout-edits.ts';
import { linkableColumns } from './link-edits.ts';
import { LinkDialog } from './LinkDialog.tsx';
import type { LivePreview } from './useLivePreview.ts';
import type { Sections } from './useSections.ts';

const TOTAL_LABELS: Record<TotalKind, string> = {
  sum: 'Sum',
  avg: 'Average',
  min: 'Minimum',
  max: 'Maximum',
  count: 'Count',
};
const WIDTH = 288;

export interface ChosenColumn {
  /** Its section's. */
  key: number;
  name: string;
  /** The menu stays here, since its button may move or go when the preview is drawn again. */
  position: { top: number; left: number };
}

export type OpenColumn = (key: number, name: string, button: HTMLElement) => void;

/** Beside the column or the figure where there is room, so that its values stay in sight. */
export function menuPosition(button: HTMLElement): ChosenColumn['position'] {
  const shown = button.closest('th, [role=group]') ?? button;
  const { top, bottom, left, right } = shown.getBoundingClientRect();
  if (right + WIDTH + 16 < window.innerWidth) return { top, left: right + 4 };
  return left > WIDTH + 16 ? { top, left: left - WIDTH - 4 } : { top: bottom + 4, left };
}

/** A pivot has no total but the sum of its value. */
function totalLabels({ pivot }: Section, { name, type }: ResultColumn): Record<string, string> {
  if (pivot) return pivot.value === name ? { sum: TOTAL_LABELS.sum } : {};
  return Object.fromEntries(totalsFor(type).map((kind) => [kind, TOTAL_LABELS[kind]]));
}

function firstShown({ table, figures }: SectionView, name: string): string | undefined {
  const at = table?.columns.findIndex((column) => column.name === name) ?? -1;
  const cell = table?.lines.find(({ cells }) => cells[at])?.cells[at];
  return cell ?? figures?.find((figure) => figure.name === name)?.text ?? undefined;
}

interface Props {
  chosen: ChosenColumn;
  sections: Sections;
  preview: LivePreview;
  onClose: () => void;
}

/** All that can be said of one column. It stays open, so that each change is seen as it is made. */
export function ColumnMenu({ chosen, sections, preview, onClose }: Props): ReactNode {
  const { key, name, position } = chosen;
  const popover = useRef<PopoverActions>(null);
  const [isLinking, setLinking] = useState(false);
  const section = sections.list.find((each) => each.key === key);
  const view = preview.viewOf(key);
  const column = view?.columns.find((each) => each.name === name);
  if (!section || !view || !column) return null;

  const { label = '', format, total, link } = layoutOf(section, view, name) ?? {};
  const set = (change: Omit<ColumnLayout, 'name'>): void =>
    sections.change(key, withColumn(section, view, name, change));
  if (isLinking) {
    return (
      <LinkDialog
        {...{ name, link, onClose }}
        columns={linkableColumns(section, view)}
        onChange={(chosenLink) => set({ link: chosenLink })}
      />
    );
  }

  const totals = totalLabels(section, column);
  const hasTotals = section.show === 'table' && (total || Object.keys(totals).length > 0);
  const { failure } = preview.drawings.screen;
  const isRefused =
    failure?.sectionKey === key &&
    failure.field === 'columns' &&
    failure.message.includes(`"${name}"`);

  /** The menu grows as it unfolds, and must stay on the screen. */
  function followSize(content: HTMLElement): () => void {
    const observer = new ResizeObserver(() => popover.current?.updatePosition());
    observer.observe(content);
    return () => observer.disconnect();
  }

  return (
    <Popover
      open
      action={popover}
      anchorReference="anchorPosition"
      anchorPosition={position}
      onClose={onClose}
      slotProps={{
        paper: { role: 'dialog', 'aria-label': `Column ${name}`, sx: { width: WIDTH } },
      }}
    >
      <Box ref={followSize} sx={{ display: 'grid', gap: 1.5, p: 1.75 }}>
        <TextField
          label="Label"
          autoComplete="off"
          placeholder={name}
          value={label}
          onChange={({ target }) => set({ label: target.value })}
          onKeyUp={({ key: pressed }) => pressed === 'Enter' && onClose()}
          slotProps={{ htmlInput: { maxLength: 200 } }}
        />
        <FormatInputs
          {...{ column, format }}
          shown={firstShown(view, name)}
          locale={preview.locale}
          error={isRefused ? failure.message : undefined}
          onChange={(pattern) => set({ format: pattern })}
        />
        {hasTotals && (
          <Choice
            label="Total"
            blank="None"
            labels={totals}
            value={total}
            onChange={(kind) => set({ total: kind as TotalKind | undefined })}
          />
        )}
      </Box>
      <ColumnActions
        {...{ section, view, name }}
        onLink={() => setLinking(true)}
        onChoose={(change) => {
          sections.change(key, change);
          onClose();
        }}
      />
    </Popover>
  );
}
