cards-cut = Deal { $damage } damage.
cards-crack = Deal { $damage } damage. The enemy is exposed for { $turns ->
        [one] a turn
       *[other] { $turns } turns
    }.
cards-cyclone = Deal { $damage } damage to every enemy { $spins } times.
cards-brace = Gain { $block } block.
cards-poison = Loses { $stacks } health as its turn starts.
cards-bramble = Attackers take { $damage } damage.
