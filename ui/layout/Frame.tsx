import Box from '@mui/material/Box';
import Button from '@mui/material/Button';
import Drawer from '@mui/material/Drawer';
import useMediaQuery from '@mui/material/useMediaQuery';
import { type ReactElement, type ReactNode, useEffect, useRef, useState } from 'react';
import { useLocation } from 'react-router';
import { ChangePasswordDialog } from '../auth/ChangePasswordDialog.tsx';
import { SideMenu } from './SideMenu.tsx';
import { TOP_BAR_HEIGHT, TopBar } from './TopBar.tsx';

const SKIP_BUTTON = {
  position: 'fixed',
  top: -60,
  left: 8,
  zIndex: 'tooltip',
  '&:focus': { top: 8 },
};

const SIDEBAR = {
  position: 'sticky',
  top: TOP_BAR_HEIGHT,
  height: `calc(100dvh - ${TOP_BAR_HEIGHT}px)`,
  borderRight: 1,
  borderColor: 'divider',
  bgcolor: 'background.paper',
};

/** The top bar and the menu around a screen. */
export function Frame({ children }: { children: ReactNode }): ReactElement {
  const isWide = useMediaQuery((theme) => theme.breakpoints.up('md'));
  const [open, setOpen] = useState<'menu' | 'password' | null>(null);
  const close = (): void => setOpen(null);
  const main = useRef<HTMLElement>(null);
  const { pathname } = useLocation();
  useEffect(() => void window.scrollTo(0, 0), [pathname]);

  const menu = <SideMenu onNavigate={close} onChangePassword={() => setOpen('password')} />;
  return (
    <>
      <Button variant="contained" sx={SKIP_BUTTON} onClick={() => main.current?.focus()}>
        Skip to content
      </Button>
      <TopBar onOpenMenu={() => setOpen('menu')} />
      <Box sx={{ display: 'flex' }}>
        {isWide ? (
          <Box sx={SIDEBAR}>{menu}</Box>
        ) : (
          <Drawer
            open={open === 'menu'}
            onClose={close}
            slotProps={{ paper: { 'aria-label': 'Menu' } }}
          >
            {menu}
          </Drawer>
        )}
        <Box
          component="main"
          ref={main}
          tabIndex={-1}
          sx={{
            flex: 1,
            minWidth: 0,
            maxWidth: 1440,
            mx: 'auto',
            p: { xs: 2, md: 3.5 },
            pb: { xs: 8, md: 8 },
          }}
        >
          {children}
        </Box>
      </Box>
      {open === 'password' && <ChangePasswordDialog onClose={close} />}
    </>
  );
}
