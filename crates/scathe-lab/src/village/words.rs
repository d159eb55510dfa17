//! The names and phrases that the chronicle and the reasons share.

use scathe_aftermath::{
    Aftermath, CourseId, CrimeId, Evidence, Harm, HazardKind, Intent, PersonId, PlaceId, Via,
};
use scathe_core::{ItemId, MeansUse};

#[derive(Clone, Copy)]
pub(super) struct Words<'a>(pub &'a Aftermath);

impl<'a> Words<'a> {
    pub(super) fn person(self, who: PersonId) -> &'a str {
        self.0.person(who).map_or("somebody", |person| person.name())
    }

    pub(super) fn place(self, place: impl Into<Option<PlaceId>>) -> &'a str {
        let place = place.into().and_then(|place| self.0.place(place).ok());
        place.map_or("some way off", |place| place.name())
    }

    pub(super) fn item(self, item: ItemId) -> String {
        self.0.rules().item_name("en", item).unwrap_or_default().to_lowercase()
    }

    pub(super) fn course(self, course: CourseId) -> &'a str {
        self.0.rules().get(course).map_or("", |course| course.name())
    }

    pub(super) fn crime(self, crime: CrimeId) -> &'a str {
        self.0.rules().get(crime).map_or("", |crime| crime.name())
    }

    /// `snare`, or `nightshade in the stew`.
    pub(super) fn hazard(self, kind: HazardKind) -> String {
        match kind {
            HazardKind::Trap(trap) => {
                self.0.rules().get(trap).map_or("trap", |it| it.name()).to_owned()
            }
            HazardKind::Poison { poison, food, .. } => {
                let food = food.map_or_else(|| "pot".to_owned(), |food| self.item(food));
                format!("{} in the {food}", self.item(poison))
            }
            _ => "hazard".to_owned(),
        }
    }

    /// What the doer of a harm did, to follow "had": `poisoned Tam`.
    pub(super) fn deed(self, harm: &Harm) -> String {
        let victim = self.person(harm.victim);
        match (harm.via, harm.intent) {
            (Via::Dose, _) => format!("poisoned {victim}"),
            (Via::Trap, _) => format!("set the trap that caught {victim}"),
            (Via::Stealth, _) => format!("waylaid {victim}"),
            (_, Intent::Meant) => format!("attacked {victim}"),
            (_, Intent::Defence) => format!("fought off {victim}"),
            _ => format!("hurt {victim}"),
        }
    }

    /// How the doer of a harm reached its victim, unless that was with a blow: `shot`.
    pub(super) fn ranged_verb(self, harm: &Harm) -> Option<&'static str> {
        match self.0.rules().get(harm.means?)?.usage() {
            MeansUse::Throw => Some("pelted"),
            MeansUse::Shoot => Some("shot"),
            MeansUse::Cast => Some("cast a spell on"),
            _ => None,
        }
    }

    /// A piece of evidence against `suspect`, as a clause.
    pub(super) fn evidence(self, piece: Evidence, [who, suspect, victim]: [&str; 3]) -> String {
        match piece {
            Evidence::Saw => format!("{who} saw it done"),
            Evidence::SawTheAct => format!("{who} saw {suspect} prepare it"),
            Evidence::ToldOfTheAct(teller) => {
                format!("{} had told of seeing it prepared", self.person(teller))
            }
            Evidence::Told(teller) => format!("{} said so", self.person(teller)),
            Evidence::Disliked => format!("{who} dislikes {suspect}"),
            other => format!("{suspect} {}", against(other, victim).unwrap_or_default()),
        }
    }
}

/// What circumstantial evidence says of its suspect, to follow their name.
pub(super) fn against(piece: Evidence, victim: &str) -> Option<String> {
    Some(match piece {
        Evidence::Served => "had served the food".to_owned(),
        Evidence::Grudge => format!("bore {victim} a grudge"),
        Evidence::AboutWhenDone => "had been about at the time".to_owned(),
        Evidence::AboutWhenStruck => "was there when it struck".to_owned(),
        _ => return None,
    })
}

/// `Ada`, `Ada and Bert`, `Ada, Bert and Cole`, and past six, `Ada, Bert, Cole and 4 others`.
pub(super) fn listed(names: &[impl AsRef<str>]) -> String {
    let names: Vec<_> = names.iter().map(AsRef::as_ref).collect();
    match names[..] {
        [] => String::new(),
        [only] => only.to_owned(),
        [ref rest @ .., last] if names.len() <= 6 => format!("{} and {last}", rest.join(", ")),
        _ => format!("{} and {} others", names[..3].join(", "), names.len() - 3),
    }
}

pub(super) fn with_article(noun: &str) -> String {
    format!("{} {noun}", if noun.starts_with(['a', 'e', 'i', 'o', 'u']) { "an" } else { "a" })
}

pub(super) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
