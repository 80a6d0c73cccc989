import { Table } from '@mui/material';
import {
  type CSSProperties,
  type KeyboardEvent,
  type ReactElement,
  useId,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
} from 'react';
import type { LineView, TableView } from '../../../contracts/views.ts';
import { Problem } from '../../components/States.tsx';
import { exactValue, fractionsOf } from '../results/cell-text.ts';
import { ScrollArea } from '../results/ScrollArea.tsx';
import type { TableLook } from '../results/SectionBody.tsx';
import { CELLS, hasRowNames, PINNED } from '../results/table-styles.ts';
import { isNarrowing } from './conditions.ts';
import type { LinkPeriod } from './drill-through.ts';
import { gridStyles } from './grid-styles.ts';
import { GridHead, type HeadActions } from './GridHead.tsx';
import { GridLine } from './GridLine.tsx';
import { type Place, placeAt, type Subtotals, withSubtotals } from './lines.ts';
import { addressOf, type Source, useLines } from './pages.ts';
import { LINE_HEIGHT } from './scroll-scale.ts';
import { SelectionBar } from './SelectionBar.tsx';
import { useCopy } from './useCopy.ts';
import { useKeptPlace } from './useKeptPlace.ts';
import { MOST_IN_SIGHT, useLineWindow } from './useLineWindow.ts';
import { isShortcut, useSelection } from './useSelection.ts';
import { useStateOf } from './useStateOf.ts';
import { useTotalInWindow } from './useTotalInWindow.ts';
import { useLongestTexts } from './widths.ts';

const NO_SUBTOTALS: Subtotals = [];
const TALL = `clamp(360px, 100vh - 260px, ${MOST_IN_SIGHT * LINE_HEIGHT}px)`;

interface Props extends TableLook, HeadActions {
  source: Source;
  /** With the source's first page, or null while that is on its way. */
  table: TableView | null;
  /** Gives the columns and the height until `table` is there. None of its values is shown. */
  outline: TableView;
  period: LinkPeriod;
  /** Takes most of the window's height. */
  isTall: boolean;
}

function emptyText({ columns }: TableView, { query }: Source): string {
  if (columns.length === 0) return 'There are no columns to show.';
  return isNarrowing(query.filter) ? 'No rows match.' : 'The query gave no rows.';
}

/** A stored table of any length. It draws and fetches only the lines that are near sight. */
export function Grid(props: Props): ReactElement {
  const { source, table, outline, period, label, showsNull, isExact, onSort, onFilter } = props;
  const { columns } = table ?? outline;
  const rowCount = table?.rowCount ?? 0;
  const total = table?.total ?? null;
  const owner = table && addressOf(source);
  const areaRef = useRef<HTMLDivElement>(null);
  const activeId = useId();

  const [subtotals, setSubtotals] = useStateOf(owner, NO_SUBTOTALS);
  const size = { source: owner, rowCount, subtotals };
  const drawn = useLineWindow(areaRef, size);
  const keepPlace = useKeptPlace(areaRef, size, drawn);
  const ends: [Place, Place] = [placeAt(subtotals, drawn.start), placeAt(subtotals, drawn.end)];
  const { lines, error, retry } = useLines(source, table, ends);
  useLayoutEffect(
    () => setSubtotals((known) => withSubtotals(known, lines.keys())),
    [lines, setSubtotals],
  );

  const look = useMemo(
    () => ({ showsNull, fractions: isExact ? fractionsOf(table ?? outline) : null }),
    [showsNull, isExact, table, outline],
  );
  const longest = useLongestTexts(columns, table, lines, look);
  const selectable = { ...size, columnCount: columns.length, hasTotal: total !== null };
  const { active, bounds, selectAll, handlers } = useSelection(areaRef, selectable, drawn);
  const copying = useCopy(source, table, lines, bounds);

  useTotalInWindow(areaRef, props.isTall && total !== null);

  const activeLine = active && lines.get(active.place);
  const activeText = active && activeLine ? exactValue(activeLine, active.column) : null;
  const [wholeText, setWholeText] = useState<string | null>(null);
  useLayoutEffect(() => {
    const cell = document.getElementById(activeId);
    const isCut = cell && (cell.scrollWidth > cell.clientWidth || /[\r\n]/.test(activeText ?? ''));
    setWholeText(isCut ? activeText : null);
  }, [active, activeId, activeText]);

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    handlers.onKeyDown(event);
    if (event.target !== event.currentTarget || !active) return;
    if (isShortcut(event, 'c')) {
      event.preventDefault();
      copying.copy();
    }
    const link = event.key === 'Enter' && document.getElementById(activeId)?.querySelector('a');
    if (link && (event.ctrlKey || event.metaKey)) window.open(link.href, '_blank', 'noopener');
    else if (link) link.click();
  }

  const shared = { columns, look, period };
  function draw(place: Place, at: number, line: LineView | undefined): ReactElement {
    const isSelected = bounds && place >= bounds.top && place <= bounds.bottom;
    return (
      <GridLine
        key={place}
        {...{ line, place, number: at + 2, ...shared }}
        {...(isSelected && { left: bounds.left, right: bounds.right })}
        {...(active?.place === place && { activeColumn: active.column, activeId })}
      />
    );
  }
  const body = Array.from({ length: Math.max(0, drawn.end - drawn.start) }, (_, index) => {
    const place = placeAt(subtotals, drawn.start + index);
    return draw(place, drawn.start + index, lines.get(place));
  });
  const fillers = Math.min(outline.lines.length + (outline.total ? 1 : 0), MOST_IN_SIGHT) || 1;
  const lineCount = rowCount + subtotals.length;
  const isActiveDrawn =
    active && (active.place === rowCount || (active.place >= ends[0] && active.place < ends[1]));
  const gaps = { '--above': `${drawn.above}px`, '--below': `${drawn.below}px` };

  return (
    <>
      <ScrollArea label={label} steeredBy={areaRef} maxHeight={props.isTall ? TALL : undefined}>
        <Table
          stickyHeader
          role="grid"
          tabIndex={0}
          aria-label={label}
          aria-readonly
          aria-multiselectable
          aria-busy={!table}
          aria-rowcount={table ? 1 + Math.max(lineCount, 1) + (total ? 1 : 0) : -1}
          aria-activedescendant={isActiveDrawn ? activeId : undefined}
          {...handlers}
          onKeyDown={onKeyDown}
          onClickCapture={({ target }) => (target as Element).closest('a') && keepPlace()}
          sx={[CELLS, gridStyles, hasRowNames(table ?? outline) && PINNED]}
        >
          <GridHead query={source.query} {...{ columns, longest, onSort, onFilter }} />
          <tbody style={gaps as CSSProperties}>
            {table
              ? body
              : Array.from({ length: fillers }, (_, at) => (
                  <GridLine key={at} line={undefined} number={at + 2} {...shared} />
                ))}
            {table && rowCount === 0 && (
              <tr>
                <td colSpan={columns.length} className="none">
                  {emptyText(table, source)}
                </td>
              </tr>
            )}
          </tbody>
          {total && <tfoot>{draw(rowCount, lineCount, total)}</tfoot>}
        </Table>
      </ScrollArea>
      {error && (
        <Problem remedy="Retry" onRemedy={retry}>
          Some rows could not be loaded. {error.message}
        </Problem>
      )}
      {bounds && (
        <SelectionBar {...{ bounds, rowCount, wholeText, ...copying }} onSelectAll={selectAll} />
      )}
    </>
  );
}
