import { Box, TableContainer } from '@mui/material';
import {
  type ReactElement,
  type ReactNode,
  type RefObject,
  useEffect,
  useRef,
  useState,
} from 'react';

const SHADE = 'rgba(15, 23, 42, 0.35)';
/** The margin leaves room for the top bar. */
const FRAME = { scrollMarginTop: 64, border: 1, borderColor: 'divider', borderRadius: 1 };
const MORE_AT_RIGHT = {
  content: '""',
  position: 'absolute',
  inset: '1px 1px 1px auto',
  width: 20,
  zIndex: 4,
  pointerEvents: 'none',
  background: `linear-gradient(to left, ${SHADE}, transparent)`,
};
/** A pinned first column can cover the first digits of the next. */
const MORE_AT_LEFT = {
  '& tr > :first-of-type': { boxShadow: `6px 0 8px -2px ${SHADE}`, clipPath: 'inset(0 -16px 0 0)' },
};

interface Props {
  label: string;
  maxHeight?: number | string;
  /** For a table that scrolls the area by keyboard itself, and so takes the focus in its place. */
  steeredBy?: RefObject<HTMLDivElement | null>;
  children: ReactNode;
}

/** Shades the side on which a table goes on, since many systems hide their scroll bars. */
export function ScrollArea({ label, maxHeight = 480, steeredBy, children }: Props): ReactElement {
  const ownRef = useRef<HTMLDivElement>(null);
  const areaRef = steeredBy ?? ownRef;
  const [hasMoreAtLeft, setMoreAtLeft] = useState(false);
  const [hasMoreAtRight, setMoreAtRight] = useState(false);

  function measure({ scrollLeft, clientWidth, scrollWidth }: HTMLElement): void {
    setMoreAtLeft(scrollLeft > 1);
    setMoreAtRight(scrollLeft + clientWidth < scrollWidth - 1);
  }
  useEffect(() => {
    const area = areaRef.current;
    if (!area) return undefined;
    const observer = new ResizeObserver(() => measure(area));
    for (const each of [area, ...area.children]) observer.observe(each);
    return () => observer.disconnect();
  }, [areaRef]);

  return (
    <Box sx={[{ position: 'relative' }, hasMoreAtRight && { '&::after': MORE_AT_RIGHT }]}>
      <TableContainer
        ref={areaRef}
        role="region"
        aria-label={label}
        tabIndex={steeredBy ? undefined : 0}
        onScroll={({ currentTarget }) => measure(currentTarget)}
        sx={[FRAME, { maxHeight }, hasMoreAtLeft && MORE_AT_LEFT]}
      >
        {children}
      </TableContainer>
    </Box>
  );
}
