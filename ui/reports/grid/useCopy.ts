import { useEffect, useRef } from 'react';
import { useNotify } from 'react-admin';
import type { LineView, TableView } from '../../../contracts/views.ts';
import { failureMessage } from '../../api/api-error.ts';
import { type Clip, clipOf } from './clipboard.ts';
import { excessOf, fetchedCells, heldCells, holdsAll } from './copied-cells.ts';
import type { Place } from './lines.ts';
import { addressOf, type Source } from './pages.ts';
import type { Bounds } from './selection.ts';
import { useStateOf } from './useStateOf.ts';
import { writeClipboard } from './write-clipboard.ts';

export type CopyState =
  | { status: 'idle' | 'fetching' | 'copied' }
  /** The rows came too late for the browser, which wants another click or key. */
  | { status: 'ready'; clip: Clip }
  | { status: 'failed'; reason: string };

export interface Copying {
  state: CopyState;
  copy: () => void;
}

const GIVEN_UP = 'Nothing was copied, because the selection changed before its rows had come.';
const IDLE: CopyState = { status: 'idle' };

/** Copies all of a selection, or nothing. */
export function useCopy(
  source: Source,
  table: TableView | null,
  held: ReadonlyMap<Place, LineView>,
  bounds: Bounds | null,
): Copying {
  const selected = JSON.stringify([addressOf(source), bounds]);
  const [state, setState] = useStateOf<CopyState>(selected, IDLE);
  const fetching = useRef<AbortController>(null);
  const notify = useNotify();
  useEffect(() => () => fetching.current?.abort(), [selected]);

  function write(clip: Clip): void {
    setState(writeClipboard(clip) ? { status: 'copied' } : { status: 'ready', clip });
  }
  async function copy(): Promise<void> {
    if (!table || !bounds || state.status === 'fetching') return;
    if (state.status === 'ready') return write(state.clip);
    const excess = excessOf(bounds, table.rowCount);
    if (excess) return setState({ status: 'failed', reason: excess });
    fetching.current = new AbortController();
    const { signal } = fetching.current;
    try {
      if (holdsAll(held, bounds, table.rowCount))
        return write(clipOf(heldCells(held, table, bounds)));
      setState({ status: 'fetching' });
      const cells = await fetchedCells(source, table, bounds, signal);
      signal.throwIfAborted();
      write(clipOf(cells));
    } catch (error) {
      if (signal.aborted) notify(GIVEN_UP, { type: 'warning' });
      else setState({ status: 'failed', reason: failureMessage(error) });
    }
  }
  return { state, copy: () => void copy() };
}
