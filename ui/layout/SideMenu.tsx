import DarkModeOutlined from '@mui/icons-material/DarkModeOutlined';
import LightModeOutlined from '@mui/icons-material/LightModeOutlined';
import PasswordOutlined from '@mui/icons-material/PasswordOutlined';
import SpaceDashboardOutlined from '@mui/icons-material/SpaceDashboardOutlined';
import { Box, ListItemIcon, MenuItem, type MenuItemProps } from '@mui/material';
import { type ReactElement, useState } from 'react';
import { Menu, MenuItemLinkClasses, useSidebarState, useTheme } from 'react-admin';
import { useMatch } from 'react-router';
import { useConfig } from '../api/hooks.ts';
import { definitionOf } from '../api/resources.ts';
import { isAllowed } from '../auth/auth-provider.ts';
import { ChangePasswordDialog } from '../auth/NewPassword.tsx';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { REVIEWS, useAssignedReviews } from '../reviews/reviews.ts';
import { type Screen, SCREENS } from '../screens.ts';

const DASHBOARD = {
  resource: 'dashboard',
  menu: { label: 'Dashboard', Icon: SpaceDashboardOutlined },
};

/** The entries are ordinary links and buttons, which Tab reaches, and not a desktop menu's items. */
function Entry({ resource, menu }: Pick<Screen, 'resource' | 'menu'>): ReactElement {
  const opened = useMatch('/:screen/*')?.params.screen;
  const isCurrent = opened !== undefined && [resource, menu?.alsoFor].includes(opened);
  return (
    <Menu.Item
      role="link"
      aria-current={isCurrent ? 'page' : undefined}
      className={isCurrent ? MenuItemLinkClasses.active : undefined}
      to={`/${resource}`}
      primaryText={menu?.label}
      leftIcon={menu && <menu.Icon />}
    />
  );
}

function Action(props: MenuItemProps & { icon: ReactElement }): ReactElement {
  const { icon, children, ...item } = props;
  return (
    <MenuItem component="div" role="button" tabIndex={0} {...item}>
      <ListItemIcon>{icon}</ListItemIcon>
      {children}
    </MenuItem>
  );
}

export function SideMenu(): ReactElement {
  const { user, may } = useCurrentUser();
  const config = useConfig();
  const [isOpen] = useSidebarState();
  const [theme, setTheme] = useTheme();
  const [isChangingPassword, setChangingPassword] = useState(false);
  const isDark = theme === 'dark';
  // Anyone can be named as a reviewer. To others than admins and auditors, the entry shows only then.
  const seesAllReviews = may('readAudit');
  const isReviewer = useAssignedReviews({ enabled: !seesAllReviews })?.isReviewer;

  const listed = SCREENS.filter(
    ({ resource, menu }) =>
      menu &&
      (resource !== REVIEWS || seesAllReviews || isReviewer) &&
      isAllowed(user, { resource, action: 'list' }) &&
      (!menu.isListed || (config && menu.isListed(config))),
  );
  const guarded = listed.filter(({ resource }) =>
    resource === REVIEWS ? seesAllReviews : definitionOf(resource)?.read !== 'everyone',
  );
  const forEveryone = [DASHBOARD, ...listed.filter((screen) => !guarded.includes(screen))];

  return (
    <>
      <Menu component="nav" role="navigation" aria-label="Main">
        {forEveryone.map((screen) => (
          <Entry key={screen.resource} {...screen} />
        ))}
        {isOpen && guarded.length > 0 && (
          <Box sx={{ mt: 2.5, mb: 0.5, px: 1.25, typography: 'caption', color: 'text.secondary' }}>
            {may('administer') ? 'Administration' : 'Oversight'}
          </Box>
        )}
        {guarded.map((screen) => (
          <Entry key={screen.resource} {...screen} />
        ))}
        <Action
          icon={<PasswordOutlined />}
          onClick={() => setChangingPassword(true)}
          sx={{ mt: 'auto' }}
        >
          Change Password
        </Action>
        <Action
          icon={isDark ? <LightModeOutlined /> : <DarkModeOutlined />}
          onClick={() => setTheme(isDark ? 'light' : 'dark')}
        >
          {isDark ? 'Light Theme' : 'Dark Theme'}
        </Action>
      </Menu>
      {isChangingPassword && <ChangePasswordDialog onClose={() => setChangingPassword(false)} />}
    </>
  );
}
