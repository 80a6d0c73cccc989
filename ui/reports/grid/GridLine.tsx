import { memo, type ReactElement, type ReactNode } from 'react';
import { Link } from 'react-router';
import type { ColumnView, LineView } from '../../../contracts/views.ts';
import { alignOf, type CellLook, exactValue, shownText } from '../results/cell-text.ts';
import { type LinkPeriod, linkAddress } from './drill-through.ts';
import type { Place } from './lines.ts';
import { oneLine } from './widths.ts';

const LONGEST_TITLE = 1000;
/** A shorter text fits any column, and needs no title. */
const SHORT_TEXT = 8;

interface Props {
  /** Left out while it is on its way. */
  line: LineView | undefined;
  /** Left out for a line that only fills the space. */
  place?: Place;
  /** Among all the table's lines, from 1 for the headings. */
  number: number;
  columns: ColumnView[];
  look: CellLook;
  period: LinkPeriod;
  /** The first and the last selected column. */
  left?: number;
  right?: number;
  activeColumn?: number;
  activeId?: string;
}

function titleOf(line: LineView, { type }: ColumnView, at: number): string | undefined {
  const value = exactValue(line, at) ?? '';
  const mayBeCut = type === 'text' && value.length > SHORT_TEXT;
  return mayBeCut || (value && value !== line.cells[at])
    ? value.slice(0, LONGEST_TITLE)
    : undefined;
}

/** Plain elements, because thousands of cells are drawn in a second of scrolling. */
export const GridLine = memo(function GridLine(props: Props): ReactElement {
  const { line, place, number, columns, look, period, left = 0, right = -1 } = props;

  function contentOf({ link }: ColumnView, at: number): ReactNode {
    if (!line) return null;
    const [text, filling] = shownText(line, at, look);
    const shown = line.cells[at] === null ? text && <i>{text}</i> : oneLine(text);
    const to = link && text && linkAddress(link, line, period);
    return (
      <>
        {to ? (
          <Link to={to} tabIndex={-1}>
            {shown}
          </Link>
        ) : (
          shown
        )}
        {filling && <span style={{ visibility: 'hidden' }}>{filling}</span>}
      </>
    );
  }

  return (
    <tr className={line?.kind ?? 'awaited'} aria-rowindex={number} data-place={place}>
      {columns.map((column, at) => {
        const isActive = at === props.activeColumn;
        const classes = [
          alignOf(column),
          column.type !== 'text' && 'whole',
          line?.red.includes(at) && 'red',
          isActive && 'active',
        ];
        return (
          <td
            key={at}
            id={isActive ? props.activeId : undefined}
            className={classes.filter(Boolean).join(' ')}
            aria-selected={at >= left && at <= right}
            title={line && titleOf(line, column, at)}
          >
            {contentOf(column, at)}
          </td>
        );
      })}
    </tr>
  );
});
