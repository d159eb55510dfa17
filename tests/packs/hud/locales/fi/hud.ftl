hud-ability-bolt-name = Salama
hud-bolt = { $damage } vahinkoa.
