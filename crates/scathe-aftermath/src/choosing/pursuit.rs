//! Pursuits: the weighted actions that the built-in chooser picks from.

use scathe_core::{ItemId, TagId, TagQuery};
use scathe_data::{Decoder, Id, Node, Record, Schema};

use crate::content::Saying;
use crate::time::Lasting;
use crate::{Deed, Formula};

/// Something that people may choose to do. Doing nothing is always open to them, at a weight of 1.
#[derive(Clone, Debug, Schema)]
#[schema(check = Self::check)]
pub struct PursuitDef {
    /// How likely it is beside the others, for each target. One that does harm is multiplied by violence.
    #[schema(context = "aimed")]
    pub(super) weight: Formula,
    /// It is open only if this holds.
    #[schema(context = "alone")]
    pub(super) when: Option<Formula>,
    /// Who can be its target. Left out, it has none.
    pub(super) aim: Option<Aim>,
    /// Where the chooser goes for it.
    #[schema(default = "Nowhere")]
    pub(super) go: Go,
    /// The tags of the place where it is done must match.
    pub(super) at: Option<TagQuery>,
    /// The goods that it needs and uses up, one of each.
    pub(super) spends: Vec<ItemId>,
    /// What is done as it starts. It is open only if all of them can be.
    pub(super) deeds: Vec<Deed>,
    /// How long it takes. Left out, until the routine's next stop, which always ends it.
    pub(super) lasts: Option<Lasting>,
    /// Whether the chooser sees nothing meanwhile.
    pub(super) asleep: bool,
    /// What it is, for the factors of courses.
    pub(super) tags: Vec<TagId>,
    /// What a chronicle says as it starts. With none, it has no event.
    pub(super) says: Option<Saying>,
    #[schema(skip)]
    pub(super) is_violent: bool,
}

/// A pursuit's id.
pub type PursuitId = Id<PursuitDef>;

impl Record for PursuitDef {
    const REGISTRY: &'static str = "pursuits";
    const NOUN: &'static str = "pursuit";
    const EXTENDS: bool = true;
}

/// Who can be a pursuit's target.
#[derive(Clone, Copy, Debug, Schema)]
pub(super) enum Aim {
    /// One of those who are here and awake, drawn by lot.
    Companion,
    /// Each person, wherever they are, whom the chooser has a grudge against or was hurt by.
    Foe,
    /// Each person here who is in need of care.
    Patient,
}

/// Where the chooser goes for a pursuit.
#[derive(Clone, Copy, Debug, PartialEq, Schema)]
pub(super) enum Go {
    /// They stay where they are.
    Nowhere,
    /// To their home.
    Home,
    /// To the first of their haunts that will do.
    Haunt,
    /// To where the target is.
    Target,
    /// To the first of the target's haunts that will do, or else to the target's home.
    TargetsHaunt,
}

impl PursuitDef {
    /// What content says as `who` starts it.
    pub fn says(&self, who: &str, target: &str, place: &str) -> Option<String> {
        Some(self.says.as_ref()?.filled([who, target, place]))
    }

    fn check(&mut self, node: &Node, cx: &mut Decoder<'_>) {
        self.is_violent = self.deeds.iter().any(|deed| deed.is_violent(self.aim.is_some()));
        let needs = [
            ("weight", self.weight.reads_target()),
            ("go", matches!(self.go, Go::Target | Go::TargetsHaunt)),
            ("deeds", self.deeds.iter().any(Deed::needs_a_target)),
            ("says", self.says.as_ref().is_some_and(Saying::names_a_target)),
        ];
        for (field, _) in needs.into_iter().filter(|&(_, needs)| needs && self.aim.is_none()) {
            let help = "add `aim: Companion`, `Foe` or `Patient`";
            cx.invalid(node.at(field), "this needs a target, and the pursuit has none", help);
        }
    }
}
