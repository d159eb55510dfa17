hud-bolt = Rank { $level }: { $damage } damage.
hud-burn = { $heat } heat, { $stacks } deep.
hud-staff = +{ $power } power at each of { $level } levels.
