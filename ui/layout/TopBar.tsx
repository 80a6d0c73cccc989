import Logout from '@mui/icons-material/Logout';
import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Typography from '@mui/material/Typography';
import type { ReactElement } from 'react';
import { AppBar, useLogout } from 'react-admin';
import { fullName } from '../../contracts/users.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { Brand } from './Brand.tsx';

const BADGE = {
  px: 0.75,
  borderRadius: '5px',
  fontSize: 11.5,
  fontWeight: 600,
  lineHeight: '20px',
  color: '#f5d68a',
  bgcolor: 'rgba(245, 196, 81, 0.16)',
};

export function TopBar(): ReactElement {
  const { user, may } = useCurrentUser();
  const logout = useLogout();
  return (
    <AppBar alwaysOn toolbar={null} userMenu={false}>
      <Brand />
      <Typography noWrap variant="body2" sx={{ ml: 'auto', fontWeight: 500 }}>
        {fullName(user)}
      </Typography>
      {may('readAudit') && <Box sx={BADGE}>{may('administer') ? 'Admin' : 'Auditor'}</Box>}
      <Button
        aria-label="Logout"
        color="inherit"
        onClick={() => logout()}
        sx={{ flex: 'none', gap: 0.75, minWidth: 0, px: 1.25, ml: { sm: 1 } }}
      >
        <Logout sx={{ fontSize: 18 }} />
        <Box component="span" sx={{ display: { xs: 'none', sm: 'inline' } }}>
          Logout
        </Box>
      </Button>
    </AppBar>
  );
}
