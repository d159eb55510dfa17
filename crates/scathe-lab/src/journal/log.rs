//! The combat log: a sentence for each happening.

use scathe_core::*;

use super::fields::cause_key;
use super::wording::{is_endless_wait, lower_case, without_namespace};
use super::{Detail, Entry, Refused, What, Wording};

/// One line of a combat log.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Line {
    /// When it happened.
    pub tick: Tick,
    /// What happened.
    pub text: String,
    /// Whether it is bookkeeping, such as a cost or a cue, that a reader of the fight can skip.
    pub is_routine: bool,
}

/// A sentence, and whether it is routine.
type Said = (String, bool);

fn notable(text: String) -> Option<Said> {
    Some((text, false))
}

fn routine(text: String) -> Option<Said> {
    Some((text, true))
}

pub(crate) fn line(entry: &Entry, words: Wording<'_>) -> Option<Line> {
    let (text, is_routine) = match &entry.what {
        What::Event(event) => event_line(event, entry, words),
        What::Request(request) => request_line(&request.kind, words),
        What::Refused(refused) => refusal_line(refused, words),
        &What::Deferred(actor, ability, how) => {
            let verb = match how {
                Activated::Folded => "keeps up",
                Activated::Continued => "goes on with",
                Activated::Stopped => "turns off",
                _ => "queues",
            };
            let text = format!("{} {verb} {}", words.actor(actor), words.record(ability));
            Some((text, how == Activated::Continued))
        }
        What::Received(actor, stack) => {
            let items = items(stack.item(), stack.count(), words) + &rolled(stack, words);
            routine(format!("{} receives {items}", words.actor(*actor)))
        }
        &What::Dodged(actor) => notable(format!("{} steps aside", words.actor(actor))),
        What::Previewed(report) => notable(format!("preview: {}", words.hit(report))),
        &What::StatPreviewed(change) => notable(format!("preview: {}", stat_change(change, words))),
    }?;
    Some(Line { tick: entry.tick, text, is_routine })
}

fn items(item: ItemId, count: u32, words: Wording<'_>) -> String {
    let item = words.record(item);
    if count == 1 { item.to_owned() } else { format!("{count} {item}") }
}

/// What sets a stack apart from others of its kind, such as ` (level 5, keen 2)`.
fn rolled(stack: &ItemStack, words: Wording<'_>) -> String {
    let level = (stack.level() != 1.0).then(|| format!("level {}", words.number(stack.level())));
    let enchantments =
        stack.enchantments().map(|(id, level)| format!("{} {level}", words.record(id)));
    let parts: Vec<_> = level.into_iter().chain(enchantments).collect();
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
}

fn stat_change(change: StatChange, words: Wording<'_>) -> String {
    let (actor, stat) = (words.actor(change.actor), words.record(change.stat));
    let (before, after) = (words.number(change.before), words.number(change.after));
    format!("{actor}'s {stat} goes from {before} to {after}")
}

/// What follows a hit or a heal: what led to it, and the health that it left.
fn aftermath(entry: &Entry, words: Wording<'_>) -> String {
    let cause = match entry.cause {
        Cause::Hook(origin) if cause_key(entry.cause, words.rules).is_none() => {
            Some(words.origin(origin))
        }
        cause => cause_key(cause, words.rules).map(|key| without_namespace(key).to_owned()),
    };
    let cause = cause.map_or_else(String::new, |cause| format!(" [{cause}]"));
    match entry.detail {
        Detail::Health(now, most) => {
            format!("{cause} ({}/{})", words.number(now), words.number(most))
        }
        _ => cause,
    }
}

fn event_line(event: &EventKind, entry: &Entry, words: Wording<'_>) -> Option<Said> {
    use EventKind::*;
    let name = |actor| words.actor(actor);
    match *event {
        Hit(ref report) => {
            let is_thinned = report.verdict == Verdict::Landed && !report.announced;
            Some((words.hit(report) + &aftermath(entry, words), is_thinned))
        }
        Healed(ref healed) => notable(heal_line(healed, words) + &aftermath(entry, words)),
        Spawned { actor, owner, .. } => {
            let owner = owner.map_or_else(String::new, |it| format!(", owned by {}", name(it)));
            Some((format!("{} appears{owner}", name(actor)), words.cast.is_scenery(actor)))
        }
        Despawned { actor, .. } => {
            Some((format!("{} is gone", name(actor)), words.cast.is_scenery(actor)))
        }
        Died { actor, by, credit, .. } => {
            let killer = by.map_or_else(String::new, |by| format!(", killed by {}", name(by)));
            let credit = credit.filter(|&credit| Some(credit) != by.map(Credit::Actor));
            let credit =
                credit.map_or_else(String::new, |it| format!(", for {}", words.credit(it)));
            notable(format!("{} dies{killer}{credit}", name(actor)))
        }
        Revived { actor, .. } => notable(format!("{} comes back to life", name(actor))),
        ResourceChanged { actor, stat, change, value, .. } => {
            let verb = if change < 0.0 { "loses" } else { "gains" };
            let (size, value) = (words.number(change.abs()), words.number(value));
            let text =
                format!("{} {verb} {size} {} (now {value})", name(actor), words.record(stat));
            Some((text, is_paid_by_ability(entry, change, words)))
        }
        StatChanged(change) => notable(stat_change(change, words)),
        ClockAdvanced { actor, clock, now, .. } => {
            notable(format!("{} comes to {} {}", name(actor), words.record(clock), now.0))
        }
        ItemResourceChanged { actor, slot, resource, value, .. } => {
            let (slot, held) = (words.record(slot), words.number(value));
            routine(format!("{}'s {slot} holds {held} {}", name(actor), words.record(resource)))
        }
        EffectApplied { actor, effect, .. }
        | EffectChanged { actor, effect, .. }
        | EffectShed { actor, effect, .. }
        | EffectEnded { actor, effect, .. } => {
            let is_payment = words.is_payment(effect);
            let effect =
                if is_payment { words.record_in_full(effect) } else { words.record(effect) };
            let (text, is_routine) = effect_line(event, &name(actor), effect, words)?;
            Some((text, is_routine || is_payment))
        }
        AbilityStarted { actor, ability, target, .. } => {
            let target = target.filter(|&target| target != actor);
            let on = target.map_or_else(String::new, |target| format!(" on {}", name(target)));
            notable(format!("{} uses {}{on}", name(actor), words.record(ability)))
        }
        MoveTurned { actor, ability, phase, .. } => {
            let phase =
                if phase == MovePhase::WindUp { "wind-up".to_owned() } else { lower_case(phase) };
            routine(format!("{}'s {} is in its {phase}", name(actor), words.record(ability)))
        }
        Telegraphed { actor, telegraph, .. } => {
            let (ability, ticks) = (telegraph.ability, telegraph.resolves.since(telegraph.starts));
            let (ability, time) = (words.record(ability), words.time(ticks));
            notable(format!("{} telegraphs {ability}, {time} ahead", name(actor)))
        }
        Traced { actor, from, to, .. } => {
            routine(format!("{} traces {} m", name(actor), words.number(from.distance(to))))
        }
        AbilityEnded { actor, ability, why, .. } => {
            let how = match why {
                AbilityEnd::Completed => "ends".to_owned(),
                AbilityEnd::Failed => "fails".to_owned(),
                _ => format!("is {}", lower_case(why)),
            };
            let text = format!("{}'s {} {how}", name(actor), words.record(ability));
            Some((text, why == AbilityEnd::Completed))
        }
        ProcFired { actor, proc, .. } => {
            notable(format!("{}'s {} fires", name(actor), words.record(proc)))
        }
        ZoneTurned { actor, phase, .. } => {
            let verb = if phase == ZonePhase::Tell { "warn".to_owned() } else { lower_case(phase) };
            Some((format!("{} {verb}s", name(actor)), phase == ZonePhase::Rest))
        }
        Cue { ref cue, phase, .. } => {
            let on = cue.on.map_or_else(String::new, |on| format!(" on {}", name(on)));
            let verb = if phase == CuePhase::Once { "play".to_owned() } else { lower_case(phase) };
            routine(format!("cue {} {verb}s{on}", words.record(cue.cue)))
        }
        FieldChanged { actor, field, value, .. } => {
            routine(format!("{}'s {} is {}", name(actor), words.record(field), words.number(value)))
        }
        Noise { by, loudness, .. } => {
            routine(format!("a noise{} carries {} m", words.from(by), words.number(loudness)))
        }
        Raised { actor, event, .. } => {
            notable(format!("{} is raised on {}", words.record(event), name(actor)))
        }
        Cut => notable("content fed on itself, and was cut short".to_owned()),
        _ => item_line(event, &entry.detail, words),
    }
}

fn is_paid_by_ability(entry: &Entry, change: f32, words: Wording<'_>) -> bool {
    match entry.cause {
        Cause::Ability(_) => change < 0.0,
        Cause::Effect(effect) => words.is_payment(effect),
        _ => false,
    }
}

fn heal_line(healed: &Healed, words: Wording<'_>) -> String {
    let (target, resource) = (words.actor(healed.target), words.record(healed.resource));
    let from = words.from(healed.by.filter(|&by| by != healed.target));
    if healed.cancelled {
        return format!("{target}'s heal{from} is cancelled");
    }
    let over = (healed.overheal > 0.0).then(|| format!(", {} over", words.number(healed.overheal)));
    let amount = words.number(healed.amount);
    format!("{target} regains {amount} {resource}{from}{}", over.unwrap_or_default())
}

fn effect_line(event: &EventKind, actor: &str, effect: &str, words: Wording<'_>) -> Option<Said> {
    match *event {
        EventKind::EffectApplied { actor: holder, by, applied, effect: id, .. } => {
            let clock = words.rules[id].clock();
            let from = words.from(by.filter(|&by| by != holder));
            let stacks = (applied.stacks > 1).then(|| format!(" x{}", applied.stacks));
            let left = applied.left.map(|left| format!(" for {}", words.time_on(clock, left)));
            let size = stacks.unwrap_or_default() + &left.unwrap_or_default();
            match applied.how {
                AppliedAs::Instant => routine(format!("{actor} gets {effect}{from}")),
                AppliedAs::Kept => notable(format!("{actor} keeps {effect} as it was")),
                AppliedAs::Renewed => notable(format!("{actor}'s {effect} is renewed{size}")),
                AppliedAs::Waiting => notable(format!("{actor} gets {effect}{size}{from}, idle")),
                _ => notable(format!("{actor} gets {effect}{size}{from}")),
            }
        }
        EventKind::EffectChanged { status, .. } => {
            notable(format!("{actor}'s {effect} is {}", lower_case(status)))
        }
        EventKind::EffectShed { stacks, .. } => {
            notable(format!("{actor}'s {effect} falls to x{stacks}"))
        }
        EventKind::EffectEnded { why, .. } => match why {
            EffectEnd::Expired => notable(format!("{actor}'s {effect} wears off")),
            EffectEnd::Triggered => notable(format!("{actor}'s {effect} breaks")),
            EffectEnd::Died | EffectEnd::Despawned => routine(format!("{actor}'s {effect} ends")),
            _ => notable(format!("{actor}'s {effect} is {}", lower_case(why))),
        },
        _ => None,
    }
}

fn item_line(event: &EventKind, detail: &Detail, words: Wording<'_>) -> Option<Said> {
    let name = |actor| words.actor(actor);
    notable(match *event {
        EventKind::Equipped { actor, slot, item, .. } => {
            format!("{} puts {} in {}", name(actor), words.record(item), words.record(slot))
        }
        EventKind::Unequipped { actor, slot, item, .. } => {
            format!("{} takes {} from {}", name(actor), words.record(item), words.record(slot))
        }
        EventKind::ItemBroke { actor, item, .. } => {
            format!("{}'s {} breaks", name(actor), words.record(item))
        }
        EventKind::ItemUsed { actor, item, on, .. } => {
            let (actor, item) = (name(actor), words.record(item));
            match on {
                ItemUse::Coat(slot) => format!("{actor} coats {} with {item}", words.record(slot)),
                ItemUse::Dose(taker) => format!("{actor} doses {} with {item}", name(taker)),
                _ => format!("{actor} sets {item}"),
            }
        }
        EventKind::Dropped { from, item, count, reserved_for, .. } => {
            let owner = reserved_for.map(|player| format!(", for player {}", player.0));
            let from = from.map_or_else(|| "the game".to_owned(), name);
            let rolled = detail.stack().map(|stack| rolled(stack, words)).unwrap_or_default();
            format!(
                "{from} drops {}{rolled}{}",
                items(item, count, words),
                owner.unwrap_or_default()
            )
        }
        EventKind::PickedUp { actor, item, count, .. } => {
            format!("{} picks up {}", name(actor), items(item, count, words))
        }
        EventKind::Opened { actor, by, .. } => format!("{} opens {}", name(by), name(actor)),
        _ => return None,
    })
}

fn request_line(request: &RequestKind, words: Wording<'_>) -> Option<Said> {
    let (name, speed) = (|actor| words.actor(actor), |it: Vec3| words.number(it.length()));
    match *request {
        RequestKind::Knockback { actor, velocity, .. } => {
            notable(format!("{} is knocked back at {} m/s", name(actor), speed(velocity)))
        }
        RequestKind::Dash { actor, velocity, ticks, .. } => {
            let time = words.time(ticks);
            notable(format!("{} dashes at {} m/s for {time}", name(actor), speed(velocity)))
        }
        RequestKind::HitStop { actor, ticks, .. } => {
            routine(format!("{} is held still for {}", name(actor), words.time(ticks)))
        }
        RequestKind::Play { actor, play, .. } => {
            routine(format!("{} plays {}", name(actor), words.rules.get(play)?.name()))
        }
        RequestKind::Payload { payload, by, .. } => {
            routine(format!("{} hands {} to the game", name(by), name(payload)))
        }
        RequestKind::Custom { request, by, to, .. } => {
            let to = to.map_or_else(String::new, |to| format!(" to {}", name(to)));
            notable(format!(
                "the game is asked for {}{}{to}",
                words.record(request),
                words.from(by)
            ))
        }
        _ => None,
    }
}

fn refusal_line(refused: &Refused, words: Wording<'_>) -> Option<Said> {
    let why = words.refusal(refused.reason, refused.numbers);
    let actor = refused.actor.map(|actor| words.actor(actor)).unwrap_or_default();
    match (refused.attempt, &refused.step) {
        (Attempt::Ability(ability), _) => {
            let clock = words.rules[ability].payments().find_map(|it| words.rules[it].clock());
            let why = match (refused.reason, refused.numbers) {
                (reason @ Refusal::OnCooldown, Some((left, _)))
                    if !is_endless_wait(reason, left) =>
                {
                    format!("{reason} ({} left)", words.time_on(clock, left as u32))
                }
                _ => why,
            };
            notable(format!("{actor} cannot use {}: {why}", words.record(ability)))
        }
        (Attempt::Proc(proc), _) => {
            routine(format!("{actor}'s {} does not fire: {why}", words.record(proc)))
        }
        (Attempt::Effect(effect), _) => {
            notable(format!("{actor} does not get {}: {why}", words.record(effect)))
        }
        (Attempt::Heal, _) => notable(format!("{actor} is not healed: {why}")),
        (_, Some(step)) => {
            let name = step.text().split('(').next().unwrap_or_default().trim();
            notable(format!("{name} on line {} is refused: {why}", step.line()))
        }
        // A hit that its victim refused has a line as a hit.
        (Attempt::Hit(_), None) => None,
        (_, None) => routine(format!("something that content asked of {actor} is refused: {why}")),
    }
}
