import ChevronRight from '@mui/icons-material/ChevronRight';
import ExpandMore from '@mui/icons-material/ExpandMore';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import { type ReactElement, type ReactNode, useEffect, useRef, useState } from 'react';
import { useFormContext, useFormState } from 'react-hook-form';

interface Props {
  /** Says what is inside. */
  summary: string;
  /** The fields inside that can be wrong. An error in one unfolds the section. */
  fields: string[];
  startOpen?: boolean;
  children: ReactNode;
}

export function MoreOptions({ summary, fields, startOpen = false, children }: Props): ReactElement {
  const [isOpen, setOpen] = useState(startOpen);
  const { setFocus } = useFormContext();
  const { errors } = useFormState();
  const wrong = fields.find((field) => field in errors);
  if (wrong && !isOpen) setOpen(true);
  const onlyWrong = Object.keys(errors).every((field) => fields.includes(field)) && wrong;
  useEffect(() => {
    if (onlyWrong) setFocus(onlyWrong);
  }, [onlyWrong, setFocus]);

  const section = useRef<HTMLDivElement>(null);
  function toggle(): void {
    setOpen(!isOpen);
    requestAnimationFrame(() => section.current?.scrollIntoView({ block: 'nearest' }));
  }

  return (
    <Box ref={section} sx={{ borderTop: 1, borderColor: 'divider', pt: 1.5, scrollMargin: 16 }}>
      <Button
        size="small"
        aria-expanded={isOpen}
        startIcon={isOpen ? <ExpandMore /> : <ChevronRight />}
        onClick={toggle}
        sx={{ ml: -1 }}
      >
        More Options
      </Button>
      {!isOpen && (
        <Box component="span" sx={{ typography: 'caption', color: 'text.secondary' }}>
          {summary}
        </Box>
      )}
      <Box sx={{ display: isOpen ? 'grid' : 'none', gap: 2, pt: 1.5 }}>{children}</Box>
    </Box>
  );
}
