dungeon-slash = Swing for { $damage } damage. Press again to go on.
dungeon-mend = Heal a friend for { $healing }.
dungeon-faded = Enemies lose sight of you for { $seconds } seconds.
dungeon-honed = +{ $power } power
dungeon-brutal = { $percent }% increased power
dungeon-hale = +{ $health } health
