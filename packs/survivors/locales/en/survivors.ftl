survivors-wand = Level { $level }: a bolt that seeks an enemy, for { $damage } damage.
