import DarkModeOutlined from '@mui/icons-material/DarkModeOutlined';
import LightModeOutlined from '@mui/icons-material/LightModeOutlined';
import PasswordOutlined from '@mui/icons-material/PasswordOutlined';
import Box from '@mui/material/Box';
import { useTheme } from '@mui/material/styles';
import type { ReactElement } from 'react';
import { useConfig } from '../api/useApi.ts';
import { useCurrentUser } from '../auth/useCurrentUser.ts';
import { type Screen, SCREENS } from '../screens.ts';
import { chosenMode } from '../theme/AppTheme.tsx';
import { MenuEntry } from './MenuEntry.tsx';

const COLUMN = { display: 'flex', flexDirection: 'column', gap: 0.25 };

interface Props {
  onNavigate: () => void;
  onChangePassword: () => void;
}

export function SideMenu({ onNavigate, onChangePassword }: Props): ReactElement {
  const { canAccess, isAdmin } = useCurrentUser();
  const config = useConfig();
  const isDark = useTheme().palette.mode === 'dark';

  const listed = SCREENS.filter(
    ({ audience, isListed }) => canAccess(audience) && (!isListed || (config && isListed(config))),
  );
  const guarded = listed.filter((screen) => screen.audience !== 'everyone');
  const entry = ({ path, label, Icon }: Screen): ReactElement => (
    <MenuEntry key={path} path={path} label={label} Icon={Icon} onClick={onNavigate} />
  );

  return (
    <Box sx={{ ...COLUMN, width: 232, height: '100%', p: 1.5, overflowY: 'auto' }}>
      <Box component="nav" aria-label="Main" sx={{ ...COLUMN, mb: 'auto', pb: 2 }}>
        {listed.filter((screen) => screen.audience === 'everyone').map(entry)}
        {guarded.length > 0 && (
          <Box sx={{ mt: 2.5, mb: 0.5, px: 1.25, typography: 'caption', color: 'text.secondary' }}>
            {isAdmin ? 'Administration' : 'Oversight'}
          </Box>
        )}
        {guarded.map(entry)}
      </Box>
      <MenuEntry label="Change Password" Icon={PasswordOutlined} onClick={onChangePassword} />
      <MenuEntry
        label={isDark ? 'Light Theme' : 'Dark Theme'}
        Icon={isDark ? LightModeOutlined : DarkModeOutlined}
        onClick={() => chosenMode.set(isDark ? 'light' : 'dark')}
      />
    </Box>
  );
}
