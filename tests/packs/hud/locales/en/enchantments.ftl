hud-keen-name = Whetted
hud-keen = { $edge } sharper.
