//! The sentence for each event, and whether it belongs to the story.

use std::collections::BTreeMap;

use scathe_aftermath::{
    Answer, Cause, CourseId, Ending, Event, EventKind, Evidence, Feeling, Harm, HarmId, HazardId,
    HazardKind, Intent, Minute, PersonId, Via,
};

use super::chronicle::{Order, Sentence};
use super::words::{Words, against, listed, with_article};

/// The severity from which a course's end is worth telling.
const SERIOUS: f32 = 0.35;

/// Fleeing again within this many days is a habit, and is not told.
const HABIT_DAYS: u32 = 7;

impl Sentence {
    pub(super) fn whole(text: String) -> Self {
        Self { subjects: Vec::new(), text, is_story: true, order: Order::Happening }
    }

    /// `text` follows a name, and must suit several too.
    fn of(who: PersonId, text: impl Into<String>) -> Self {
        Self { subjects: vec![who], ..Self::whole(text.into()) }
    }

    fn under(self, order: Order) -> Self {
        Self { order, ..self }
    }

    fn story_if(self, is_story: bool) -> Self {
        Self { is_story, ..self }
    }
}

/// Remembers what has been told, since an aftermath forgets.
pub(super) struct Narrator<'a> {
    words: Words<'a>,
    incidents: BTreeMap<HarmId, &'a Harm>,
    hazards: BTreeMap<HazardId, (HazardKind, PersonId)>,
    /// The severity that harms have put into each course that is running.
    courses: BTreeMap<(PersonId, CourseId), f32>,
    /// How often each story has been passed on.
    rumours: BTreeMap<(HarmId, PersonId), u32>,
    /// How often each two have quarrelled.
    quarrels: BTreeMap<(PersonId, PersonId), u32>,
    /// The day on which each last fled from each.
    flights: BTreeMap<(PersonId, PersonId), u32>,
    /// What the event before this one was, if it was in the same minute.
    last: Option<(Minute, &'a EventKind)>,
    /// When the last quarrel was, and whose.
    quarrel: Option<(Minute, [PersonId; 2])>,
    /// When somebody last came to blame somebody, who, and the words for it if the story left it out.
    belief: Option<(Minute, PersonId, Option<String>)>,
}

impl<'a> Narrator<'a> {
    pub(super) fn new(words: Words<'a>) -> Self {
        let (incidents, hazards, courses, rumours, quarrels, flights) = Default::default();
        Self {
            words,
            incidents,
            hazards,
            courses,
            rumours,
            quarrels,
            flights,
            last: None,
            quarrel: None,
            belief: None,
        }
    }

    pub(super) fn tell(&mut self, event: &'a Event) -> Option<Sentence> {
        self.last = self.last.filter(|(at, _)| *at == event.at);
        self.quarrel = self.quarrel.filter(|(at, _)| *at == event.at);
        self.belief.take_if(|(at, ..)| *at != event.at);
        let sentence = (self.of_bodies(event))
            .or_else(|| self.of_minds(event))
            .or_else(|| self.of_hazards(&event.kind))
            .or_else(|| self.of_fights(event));
        self.last = Some((event.at, &event.kind));
        sentence
    }

    fn of_bodies(&mut self, event: &'a Event) -> Option<Sentence> {
        let words = self.words;
        let name = |who| words.person(who);
        let (rules, place) = (words.0.rules(), words.place(event.place));
        Some(match event.kind {
            EventKind::Harmed(ref harm) => return self.harm(harm),
            EventKind::Pursued { who, pursuit, target, .. } => Sentence::whole(
                rules.get(pursuit)?.says(name(who), target.map_or("", name), place)?,
            ),
            EventKind::PhaseBegan { who, course, phase, .. } => {
                let def = rules.get(course)?;
                let plain =
                    || format!("had {} ({}).", def.name(), def.phase_name(phase).unwrap_or(""));
                let said = def.says(phase, name(who), place).map(Sentence::whole);
                said.unwrap_or_else(|| Sentence::of(who, plain()).story_if(false))
            }
            EventKind::Recovered { who, course, .. } => {
                let is_serious =
                    self.courses.remove(&(who, course)).is_some_and(|it| it >= SERIOUS);
                Sentence::of(who, format!("got over {}.", words.course(course)))
                    .story_if(is_serious)
            }
            EventKind::Showed { victim, .. } => {
                Sentence::of(victim, "showed the harm.").story_if(false)
            }
            EventKind::PulledThrough { who, .. } => {
                Sentence::of(who, "came near to death, and pulled through.")
            }
            EventKind::Tended { who, by, quality, .. } => {
                let how = match quality {
                    0.85.. => ", and did it well",
                    ..0.55 => ", clumsily",
                    _ => "",
                };
                let whom = if who == by { "their own hurts" } else { name(who) };
                Sentence::of(by, format!("tended {whom}{how}."))
            }
            EventKind::WentDown { who, .. } => Sentence::of(who, "went down, and lay still."),
            EventKind::GotUp { who, helped_by: None, .. } => Sentence::of(who, "came round."),
            EventKind::GotUp { who, helped_by: Some(by), .. } => {
                Sentence::of(who, format!("got up, leaning on {}.", name(by)))
            }
            EventKind::Died { who, incident, .. } => {
                let doer = incident.and_then(|id| self.incidents.get(&id)?.by);
                let cause = doer.map(|by| format!(" of what {} had done", name(by)));
                Sentence::of(who, format!("died{}.", cause.unwrap_or_default()))
            }
            EventKind::Mourned { who, dead, .. } => {
                Sentence::of(who, format!("grieved for {}.", name(dead)))
            }
            EventKind::Inherited { heir, from, .. } => {
                Sentence::of(heir, format!("came into what {} had owned.", name(from)))
            }
            _ => return None,
        })
    }

    fn harm(&mut self, harm: &'a Harm) -> Option<Sentence> {
        self.incidents.entry(harm.incident).or_insert(harm);
        if let Some(course) = harm.course {
            *self.courses.entry((harm.victim, course)).or_default() += harm.severity;
        }
        let (words, victim) = (self.words, harm.victim);
        // The pursuit's own words have told it.
        let is_told = matches!(self.last, Some((_, EventKind::Pursued { .. })));
        let Some(by) = harm.by else {
            return Some(Sentence::of(victim, "had an accident.").story_if(!is_told));
        };
        let hazard = match harm.cause {
            Cause::Hazard(hazard) => self.hazards.get(&hazard).map(|&(kind, _)| kind),
            _ => None,
        };
        let with = harm
            .item
            .map(|it| format!(" with {}", with_article(&words.item(it))))
            .unwrap_or_default();
        let (doer, whom, force) = (words.person(by), words.person(victim), force(harm.severity));
        let from_afar = words.ranged_verb(harm);
        let struck = from_afar.unwrap_or("struck");
        Some(match (hazard, harm.via, harm.intent) {
            (Some(kind @ HazardKind::Trap(_)), ..) => {
                Sentence::of(victim, format!("walked into {doer}'s {}.", words.hazard(kind)))
            }
            (Some(kind), ..) => {
                Sentence::of(victim, format!("ate, and never tasted the {}.", words.hazard(kind)))
            }
            _ if let Some((_, &EventKind::Beat { lands, .. })) = self.last => {
                let from =
                    harm.item.map_or(doer.to_owned(), |it| format!("{doer}'s {}", words.item(it)));
                Sentence::whole(match (lands, harm.id.index() % 3) {
                    (true, 0) => format!("{doer} caught {whom} {force} blow{with}."),
                    (true, 1) => format!("{doer} closed in, and dealt {whom} {force} blow{with}."),
                    (true, _) => format!("{whom} was too slow, and took {force} blow from {from}."),
                    (false, 0) => {
                        format!("{whom} swung wide, and {doer} got in {force} blow{with}.")
                    }
                    (false, 1) => format!("{doer} ducked, and landed {force} blow{with}."),
                    (false, _) => format!("{whom} rushed in, and met {force} blow from {from}."),
                })
            }
            (_, Via::Dose | Via::Trap, _) => {
                Sentence::whole(format!("{doer} had {}.", words.deed(harm)))
            }
            (_, Via::Stealth, _) => {
                Sentence::of(by, format!("{struck} {whom} from behind{with}, unseen."))
            }
            (_, _, Intent::Careless) => {
                Sentence::of(by, format!("hurt {whom} through carelessness.")).story_if(!is_told)
            }
            (_, _, Intent::Accident) => {
                Sentence::of(by, format!("hurt {whom} by accident.")).story_if(!is_told)
            }
            (_, _, Intent::Defence) => {
                Sentence::whole(format!("{doer} {struck} {whom}{with}, in defence."))
            }
            _ if from_afar.is_some() => Sentence::whole(format!("{doer} {struck} {whom}{with}.")),
            _ => Sentence::whole(format!("{doer} struck {whom} {force} blow{with}.")),
        })
    }

    fn of_minds(&mut self, event: &Event) -> Option<Sentence> {
        let words = self.words;
        let name = |who| words.person(who);
        Some(match event.kind {
            EventKind::Believed { who, suspect, incident, ref evidence, is_right, .. } => {
                let harm = self.incidents.get(&incident)?;
                let sentence = self.belief([who, suspect], harm, evidence, is_right);
                let unsaid = sentence.as_ref().filter(|it| !it.is_story).map(|it| it.text.clone());
                self.belief = Some((event.at, who, unsaid));
                sentence?.under(Order::Belief)
            }
            EventKind::Felt { who, feeling, .. } => {
                let text = match feeling {
                    Feeling::Fury => "grew furious.",
                    Feeling::Fright => "took fright.",
                    Feeling::Shock => "went white with shock.",
                    _ => return None,
                };
                Sentence::of(who, text).story_if(false)
            }
            EventKind::Resented { who, against, .. } => {
                let is_over_harm =
                    self.belief.as_ref().is_some_and(|(_, believer, _)| *believer == who);
                self.reaction(who, format!("held it against {}.", name(against)), Order::Grudge)
                    .story_if(is_over_harm)
            }
            EventKind::Feared { who, of, .. } => {
                Sentence::of(who, format!("came to fear {}.", name(of))).story_if(false)
            }
            EventKind::Fled { who, from, .. } => {
                let before = self.flights.insert((who, from), event.at.day());
                let is_news = before.is_none_or(|day| event.at.day() - day > HABIT_DAYS);
                Sentence::of(who, format!("saw {}, and slipped away.", name(from)))
                    .story_if(is_news)
            }
            EventKind::FeudBegan { wronged, other, .. } => {
                let (wronged, other) = (words.place(wronged), words.place(other));
                self.belief = None;
                Sentence::whole(format!("so began a feud between {wronged} and {other}."))
                    .under(Order::Law)
            }
            EventKind::Crime { crime, was, .. } => {
                Sentence::whole(format!("that made it {}.", words.crime(crime)))
                    .story_if(was.is_some())
            }
            EventKind::Reported { who, suspect, crime, is_watch, .. } => {
                let (suspect, crime) = (name(suspect), words.crime(crime));
                let text = match is_watch {
                    true => format!("put {suspect} in the watch's book for {crime}."),
                    false => format!("named {suspect} to the watch for {crime}."),
                };
                self.reaction(who, text, Order::Law)
            }
            _ => return None,
        })
    }

    /// What somebody did about a belief. A rumour that leads to something is part of the story after all.
    fn reaction(&mut self, who: PersonId, text: String, order: Order) -> Sentence {
        let own = self.belief.as_mut().filter(|(_, believer, _)| *believer == who);
        match own.and_then(|(.., unsaid)| unsaid.take()) {
            Some(heard) => {
                Sentence::of(who, format!("{}, and {text}", heard.trim_end_matches('.')))
                    .under(Order::Belief)
            }
            None => Sentence::of(who, text).under(order),
        }
    }

    fn belief(
        &mut self,
        [who, suspect]: [PersonId; 2],
        harm: &Harm,
        evidence: &[Evidence],
        is_right: bool,
    ) -> Option<Sentence> {
        let [believer, accused, victim] =
            [who, suspect, harm.victim].map(|it| self.words.person(it));
        let deed = self.words.deed(harm);
        Some(match *evidence {
            [Evidence::Saw] if who == harm.victim => return None,
            [Evidence::Saw] => Sentence::of(who, "saw it."),
            [Evidence::SawTheAct] => Sentence::of(who, format!("knew that {accused} had {deed}.")),
            [Evidence::Told(teller)] => {
                let told = self.rumours.entry((harm.incident, suspect)).or_default();
                *told += 1;
                let slander = if is_right { "" } else { ", which was not so" };
                let story = match harm.via {
                    Via::Blow if teller == harm.victim => format!("what {accused} had done"),
                    _ if [who, teller].contains(&harm.victim) => {
                        format!("that {accused} was behind it")
                    }
                    _ => format!("that {accused} had {deed}"),
                };
                let text = format!("heard from {} {story}{slander}.", self.words.person(teller));
                Sentence::of(who, text)
                    .story_if(harm.via != Via::Blow && (*told == 1 || who == harm.victim))
            }
            _ => {
                let clause = |&piece| match piece {
                    Evidence::ToldOfTheAct(teller) => {
                        Some(format!("had been named by {}", self.words.person(teller)))
                    }
                    Evidence::Disliked => Some(format!("was no friend of {believer}'s")),
                    _ => against(piece, victim),
                };
                // Having been about is said only if there is nothing better to say.
                let is_slight = |it: &&Evidence| {
                    matches!(it, Evidence::AboutWhenDone | Evidence::AboutWhenStruck)
                };
                let (slight, weighty): (Vec<_>, Vec<_>) = evidence.iter().partition(is_slight);
                let told =
                    if weighty.is_empty() { &slight[..slight.len().min(1)] } else { &weighty };
                let clauses: Vec<_> = told.iter().copied().filter_map(clause).collect();
                let how = if is_right { "rightly" } else { "wrongly" };
                Sentence::of(who, format!("{how} suspected {accused}, who {}.", listed(&clauses)))
            }
        })
    }

    fn of_hazards(&mut self, kind: &EventKind) -> Option<Sentence> {
        if let EventKind::Laid { hazard, kind, by, .. } = *kind {
            self.hazards.insert(hazard, (kind, by));
        }
        let words = self.words;
        let name = |who| words.person(who);
        let known =
            |hazard| self.hazards.get(&hazard).map(|&(kind, by)| (words.hazard(kind), name(by)));
        Some(match *kind {
            EventKind::Laid { kind, by, aimed_at, .. } => {
                let aim =
                    aimed_at.map(|who| format!(", meant for {}", name(who))).unwrap_or_default();
                match kind {
                    HazardKind::Trap(_) => {
                        Sentence::of(by, format!("set {}{aim}.", with_article(&words.hazard(kind))))
                    }
                    _ => Sentence::of(by, format!("slipped {}{aim}.", words.hazard(kind))),
                }
            }
            EventKind::Learned { who, told_by: None, .. } => Sentence::of(who, "saw it done."),
            EventKind::Learned { who, hazard, told_by: Some(teller), is_target, .. } => {
                let (what, by) = known(hazard)?;
                let text = match is_target {
                    true => format!("had warning from {} of {by}'s {what}.", name(teller)),
                    false => format!("heard from {} of {by}'s {what}.", name(teller)),
                };
                Sentence::of(who, text).story_if(is_target)
            }
            EventKind::Carried { who, item, .. } => Sentence::of(
                who,
                format!("bought some of the poisoned {}, and took it home.", words.item(item)),
            ),
            EventKind::Disarmed { hazard, by, .. } => known(hazard)
                .map(|(what, setter)| Sentence::of(by, format!("took up {setter}'s {what}.")))?,
            EventKind::Lapsed { hazard, kind, .. } => {
                let (what, by) = known(hazard)?;
                let is_trap = matches!(kind, HazardKind::Trap(_));
                let end = if is_trap { "fell to pieces" } else { "lost its strength" };
                Sentence::whole(format!("{by}'s {what} {end}.")).story_if(is_trap)
            }
            _ => return None,
        })
    }

    fn of_fights(&mut self, event: &Event) -> Option<Sentence> {
        let words = self.words;
        let name = |who| words.person(who);
        Some(match event.kind {
            EventKind::Quarrelled { who, with, .. } => {
                self.quarrel = Some((event.at, [who, with]));
                let count = self.quarrels.entry((who.min(with), who.max(with))).or_default();
                *count += 1;
                let with = name(with);
                Sentence::of(
                    who,
                    match *count % 4 {
                        _ if *count == 1 => format!("had words with {with}."),
                        0 => format!("picked another quarrel with {with}."),
                        1 => format!("and {with} traded insults."),
                        2 => format!("fell out with {with} again."),
                        _ => format!("raked up the old quarrel with {with}."),
                    },
                )
            }
            EventKind::FightBegan { starter, other, .. } => match self.quarrel {
                Some((_, two)) if two == [starter, other] => {
                    Sentence::whole("it came to blows.".to_owned())
                }
                _ => Sentence::of(starter, format!("went for {}.", name(other))),
            },
            EventKind::FightEnded { starter, other, ending, .. } => {
                let rival = |who| name(if who == starter { other } else { starter });
                match ending {
                    Ending::Parted(who) => Sentence::of(who, "stepped in, and pulled them apart."),
                    Ending::WalkedOff(who) => Sentence::of(who, "had had enough, and walked off."),
                    Ending::Yielded(who) => {
                        Sentence::of(who, format!("yielded to {}.", rival(who)))
                    }
                    _ => Sentence::whole("that was the end of the fight.".to_owned()),
                }
            }
            EventKind::Answered { who, to, answer, weapon, .. } => {
                let arms = weapon
                    .map_or_else(|| "bare fists".to_owned(), |it| with_article(&words.item(it)));
                let text = match answer {
                    Answer::Fight => format!("faced {} with {arms}.", name(to)),
                    Answer::Flee => format!("ran from {}.", name(to)),
                    Answer::CallForHelp(helper) => format!("called to {} for help.", name(helper)),
                    _ => format!("yielded to {}.", name(to)),
                };
                Sentence::of(who, text)
            }
            _ => return None,
        })
    }
}

/// What kind of blow.
fn force(severity: f32) -> &'static str {
    match severity {
        ..0.08 => "a glancing",
        ..0.11 => "a sharp",
        ..0.18 => "a solid",
        ..0.35 => "a heavy",
        _ => "a terrible",
    }
}
