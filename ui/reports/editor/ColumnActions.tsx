import FunctionsOutlined from '@mui/icons-material/FunctionsOutlined';
import LinkOutlined from '@mui/icons-material/LinkOutlined';
import PivotTableChartOutlined from '@mui/icons-material/PivotTableChartOutlined';
import VisibilityOffOutlined from '@mui/icons-material/VisibilityOffOutlined';
import { Box, Button } from '@mui/material';
import type { ReactElement, ReactNode } from 'react';
import type { Section } from '../../../contracts/layout.ts';
import type { SectionView } from '../../../contracts/views.ts';
import {
  amountOf,
  layoutOf,
  type SectionChange,
  withColumn,
  withNewPivot,
  withSubtotals,
} from './layout-edits.ts';
import { linkableColumns } from './link-edits.ts';

const ACTION = { justifyContent: 'flex-start', color: 'text.primary', fontWeight: 450 };

interface Action {
  label: string;
  icon: ReactElement;
  change: SectionChange;
}

function actionsFor(section: Section, view: SectionView, name: string): Action[] {
  const { show, groupBy, pivot } = section;
  const isInPivot = name === pivot?.across || name === pivot?.value;
  const actions: Action[] = [];
  if (show === 'table' && !isInPivot) {
    const isOn = groupBy === name;
    actions.push({
      label: isOn ? 'Remove Subtotals' : 'Subtotal by This Column',
      icon: <FunctionsOutlined />,
      change: isOn ? { groupBy: null } : withSubtotals(section, view, name),
    });
  }
  if (show === 'table' && (isInPivot || amountOf(section, view, name))) {
    actions.push({
      label: isInPivot ? 'Remove Pivot' : 'Put Across the Top',
      icon: <PivotTableChartOutlined />,
      change: isInPivot ? { pivot: null } : withNewPivot(section, view, name),
    });
  }
  if (view.columns.length > 1 && !(show === 'table' && isInPivot)) {
    actions.push({
      label: 'Hide Column',
      icon: <VisibilityOffOutlined />,
      change: withColumn(section, view, name, { hidden: true }),
    });
  }
  return actions;
}

interface Props {
  section: Section;
  view: SectionView;
  name: string;
  onChoose: (change: SectionChange) => void;
  onLink: () => void;
}

/** The entries of a column's menu that rearrange its section, or link it. */
export function ColumnActions({ section, view, name, onChoose, onLink }: Props): ReactNode {
  const actions = actionsFor(section, view, name);
  const isLinked = layoutOf(section, view, name)?.link !== undefined;
  const offersLink = isLinked || linkableColumns(section, view).includes(name);
  if (actions.length === 0 && !offersLink) return null;
  return (
    <Box sx={{ display: 'grid', p: 0.75, borderTop: 1, borderColor: 'divider' }}>
      {offersLink && (
        <Button
          size="small"
          startIcon={<LinkOutlined />}
          aria-haspopup="dialog"
          onClick={onLink}
          sx={ACTION}
        >
          {isLinked ? 'Edit Link' : 'Link to a Report'}
        </Button>
      )}
      {actions.map(({ label, icon, change }) => (
        <Button
          key={label}
          size="small"
          startIcon={icon}
          onClick={() => onChoose(change)}
          sx={ACTION}
        >
          {label}
        </Button>
      ))}
    </Box>
  );
}
