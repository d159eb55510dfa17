//! Who suspects whom, and why one person thinks as they do of another.

use std::collections::BTreeMap;

use scathe_aftermath::{Belief, HarmId, Part, PersonId, PersonRef, Via};
use serde::Serialize;

use super::VillageRun;
use super::words::{Words, capitalised, listed};

/// A belief that somebody did harm, in words.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Suspicion {
    /// Who believes it.
    pub who: String,
    /// Whom they blame.
    pub suspect: String,
    /// The incident, which tells apart two that read alike.
    pub incident: HarmId,
    /// What for, to follow the suspect's name: `poisoned Tam at the Plough on day 3`.
    pub of: String,
    /// How sure they still are, from 0 to 1.
    pub strength: f32,
    /// Whether they saw it for themselves.
    pub is_first_hand: bool,
    /// Whether the suspect did it.
    pub is_right: bool,
    /// Who did, if anybody.
    pub culprit: Option<String>,
    /// Each reason, as a clause.
    pub evidence: Vec<String>,
}

/// What one person holds towards another, and what it rests on.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Reasons {
    /// The other.
    pub other: String,
    /// From -1 to 1.
    pub liking: f32,
    /// From 0 to 1.
    pub grudge: f32,
    /// The harm that is not yet paid back, from 0 to 1.
    pub hurt_by: f32,
    /// From 0 to 1.
    pub fear: f32,
    /// The incident that last deepened these, as a clause: `Tam was hurt at the lane on day 3`.
    pub over: Option<String>,
    /// What they blame the other for.
    pub suspicions: Vec<Suspicion>,
    /// What they themselves remember of those incidents, as clauses.
    pub memories: Vec<String>,
}

impl VillageRun {
    /// Every belief that anybody holds at the end, in order of believer.
    pub fn suspicions(&self) -> Vec<Suspicion> {
        let all = self.aftermath().people().flat_map(|who| who.beliefs().map(move |it| (who, it)));
        all.filter_map(|(who, belief)| self.suspicion(who, belief)).collect()
    }

    /// For each harm that nobody saw done and somebody still blames anybody for: who did it, and
    /// who is thought to have, as a sentence or two.
    pub fn verdicts(&self) -> Vec<String> {
        let words = Words(self.aftermath());
        let mut blamed: BTreeMap<HarmId, BTreeMap<PersonId, Vec<&str>>> = BTreeMap::new();
        for who in self.aftermath().people() {
            for Belief { incident, suspect, .. } in who.beliefs() {
                blamed.entry(incident).or_default().entry(suspect).or_default().push(who.name());
            }
        }
        let verdict = |(id, camps): (HarmId, BTreeMap<PersonId, Vec<&str>>)| {
            let harm =
                Some(&self.aftermath().incident(id)?.first).filter(|it| it.via != Via::Blow)?;
            let doer = harm.by.map_or("nobody", |by| words.person(by));
            let camps = camps.iter().map(|(&suspect, believers)| {
                let verb = if believers.len() == 1 { "blames" } else { "blame" };
                format!("{} {verb} {}", listed(believers), words.person(suspect))
            });
            let camps = camps.collect::<Vec<_>>().join("; ");
            Some(capitalised(&format!(
                "{doer} {} {}. {camps}.",
                words.deed(harm),
                self.occasion(id)?
            )))
        };
        blamed.into_iter().filter_map(verdict).collect()
    }

    /// Why `who` thinks as they do of `other`.
    pub fn why(&self, who: PersonId, other: PersonId) -> Option<Reasons> {
        let (words, who) = (Words(self.aftermath()), self.aftermath().person(who).ok()?);
        let regard = who.regard(self.aftermath().person(other).ok()?.id());
        let beliefs: Vec<_> = who.beliefs().filter(|belief| belief.suspect == other).collect();
        let bears_on_it =
            |id| regard.over == Some(id) || beliefs.iter().any(|it| it.incident == id);
        let memories = who.memories().filter(|memory| bears_on_it(memory.incident));
        let memories = memories.filter_map(|memory| {
            let harm = &self.aftermath().incident(memory.incident)?.first;
            let (victim, when) = (words.person(harm.victim), self.occasion(memory.incident)?);
            Some(match memory.part {
                Part::Suffered => format!("being hurt {when}"),
                Part::Mourned => format!("losing {victim}, who was hurt {when}"),
                _ => format!("seeing {victim} suffer for what was done {when}"),
            })
        });
        let over = regard.over.and_then(|id| {
            let victim = words.person(self.aftermath().incident(id)?.first.victim);
            Some(format!("{victim} was hurt {}", self.occasion(id)?))
        });
        Some(Reasons {
            other: words.person(other).to_owned(),
            liking: regard.liking,
            grudge: regard.grudge,
            hurt_by: regard.hurt_by,
            fear: regard.fear,
            over,
            memories: memories.collect(),
            suspicions: beliefs.iter().filter_map(|&belief| self.suspicion(who, belief)).collect(),
        })
    }

    fn occasion(&self, id: HarmId) -> Option<String> {
        let harm = &self.aftermath().incident(id)?.first;
        let place = harm.place.map(|place| format!("at {} ", Words(self.aftermath()).place(place)));
        Some(format!("{}on day {}", place.unwrap_or_default(), harm.at.day()))
    }

    fn suspicion(&self, who: PersonRef<'_>, belief: Belief<'_>) -> Option<Suspicion> {
        let (words, harm) =
            (Words(self.aftermath()), &self.aftermath().incident(belief.incident)?.first);
        let names = [who.name(), words.person(belief.suspect), words.person(harm.victim)];
        Some(Suspicion {
            who: names[0].to_owned(),
            suspect: names[1].to_owned(),
            incident: belief.incident,
            of: format!("{} {}", words.deed(harm), self.occasion(belief.incident)?),
            strength: belief.strength,
            is_first_hand: belief.evidence.iter().any(|piece| piece.is_first_hand()),
            is_right: belief.is_right,
            culprit: harm.by.map(|by| words.person(by).to_owned()),
            evidence: belief.evidence.iter().map(|&piece| words.evidence(piece, names)).collect(),
        })
    }
}
