import ButtonBase from '@mui/material/ButtonBase';
import type { SvgIconProps } from '@mui/material/SvgIcon';
import type { ComponentType, ReactElement } from 'react';
import { NavLink } from 'react-router';
import { tinted } from '../components/tone.ts';

interface Props {
  label: string;
  Icon: ComponentType<SvgIconProps>;
  /** Without it, the entry is a button. */
  path?: string;
  onClick?: () => void;
}

export function MenuEntry({ label, Icon, path, onClick }: Props): ReactElement {
  return (
    <ButtonBase
      {...(path ? { component: NavLink, to: path } : {})}
      onClick={onClick}
      sx={(theme) => ({
        justifyContent: 'flex-start',
        gap: 1.25,
        flex: 'none',
        height: 36,
        px: 1.25,
        borderRadius: 1,
        typography: 'button',
        fontWeight: 500,
        color: 'text.secondary',
        '&:hover': { color: 'text.primary', bgcolor: 'action.hover' },
        '&[aria-current]': { ...tinted(theme, 'primary'), fontWeight: 600 },
      })}
    >
      <Icon sx={{ fontSize: 19 }} />
      {label}
    </ButtonBase>
  );
}
