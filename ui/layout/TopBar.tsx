import Logout from '@mui/icons-material/Logout';
import MenuIcon from '@mui/icons-material/Menu';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import IconButton from '@mui/material/IconButton';
import type { ReactElement } from 'react';
import { fullName } from '../../contracts/users.ts';
import { signOut } from '../auth/sign-in.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { Brand } from './Brand.tsx';

export const TOP_BAR_HEIGHT = 52;

const BAR = {
  position: 'sticky',
  top: 0,
  zIndex: 'appBar',
  display: 'flex',
  alignItems: 'center',
  gap: 1,
  height: TOP_BAR_HEIGHT,
  px: { xs: 0.5, md: 2.5 },
  color: '#f2f5fb',
  bgcolor: 'background.bar',
  '& button.Mui-focusVisible': { outlineColor: '#f2f5fb' },
  '& button:hover': { bgcolor: 'rgba(255, 255, 255, 0.1)' },
};

const BADGE = {
  px: 0.75,
  borderRadius: '5px',
  fontSize: 11.5,
  fontWeight: 600,
  lineHeight: '20px',
  color: '#f5d68a',
  bgcolor: 'rgba(245, 196, 81, 0.16)',
};

export function TopBar({ onOpenMenu }: { onOpenMenu: () => void }): ReactElement {
  const { user, isAdmin } = useCurrentUser();
  return (
    <Box component="header" sx={BAR}>
      <IconButton
        aria-label="Open menu"
        color="inherit"
        onClick={onOpenMenu}
        sx={{ display: { md: 'none' }, mr: -0.5 }}
      >
        <MenuIcon />
      </IconButton>
      <Brand />
      <Box
        sx={{
          ml: 'auto',
          typography: 'body2',
          fontWeight: 500,
          overflow: 'hidden',
          whiteSpace: 'nowrap',
          textOverflow: 'ellipsis',
        }}
      >
        {fullName(user)}
      </Box>
      {(isAdmin || user.isAuditor) && <Box sx={BADGE}>{isAdmin ? 'Admin' : 'Auditor'}</Box>}
      <Button
        aria-label="Logout"
        color="inherit"
        onClick={signOut}
        sx={{ flex: 'none', gap: 0.75, minWidth: 0, px: 1.25, ml: { sm: 1 } }}
      >
        <Logout sx={{ fontSize: 18 }} />
        <Box component="span" sx={{ display: { xs: 'none', sm: 'inline' } }}>
          Logout
        </Box>
      </Button>
    </Box>
  );
}
