## Items

hunt-item-rifle-name = Hunting Rifle
hunt-item-rifle-description = Holds five rounds. The whole forest hears each one.
hunt-item-sword-name = Boar Sword
hunt-item-bow-name = Yew Bow
hunt-item-bow-description = A full draw passes through its first target.
hunt-item-staff-name = Storm Staff
hunt-item-shield-name = Round Shield
hunt-item-shield-description = Raise it just as a blow lands to parry.
hunt-item-hide_hood-name = Boarhide Hood
hunt-item-hide_coat-name = Boarhide Coat
hunt-item-hide_boots-name = Boarhide Boots
hunt-item-snare_kit-name = Wire Snare
hunt-item-adder_oil-name = Adder Oil
hunt-item-adder_oil-description = Envenoms the next two blows of a weapon.
hunt-item-tonic-name = Willow Tonic

## Enchantments and sets

hunt-enchantment-flame-name = Flame
hunt-enchantment-beastbane-name = Beastbane
hunt-enchantment-storm-name = Storm
hunt-set-boarhide-name = The Boar's Own
hunt-set-boarhide-description = Two pieces make swings cheaper. All three can turn a killing blow, once a minute.

## Abilities and beasts. One that is not named here is called by its key.

hunt-ability-rifle_fire-name = Fire
hunt-ability-rifle_reload-name = Reload
hunt-ability-bow_shot-name = Draw and Loose
hunt-ability-chain_lightning-name = Chain Lightning
hunt-ability-chain_lightning-description = Strikes an enemy and leaps to two more, at half strength each time.
hunt-archetype-boar-name = Old Tusker
