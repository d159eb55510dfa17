//! Snapshots: answers that are stored when an effect is applied or a projectile is launched.
//!
//! While such a record is decoded, each query to be stored is listed in its [`Captures`] and
//! replaced by one that reads the stored answer.

use scathe_data::{Decoder, Node, Span};
use scathe_expr::{Environment, Program, math};

use super::{Query, Scope, Subject, ValueKey, Values};

/// What a number asks to have stored.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Capturing {
    /// What it reads of its source, or in a modifier everything.
    AsUsual,
    Everything,
    /// What it reads of its source, for when that is gone.
    Live,
}

/// The queries whose answers a record stores.
#[derive(Clone, Debug, Default)]
pub(crate) struct Captures(Vec<Capture>);

#[derive(Clone, Debug)]
struct Capture {
    key: ValueKey,
    query: Query,
    live: bool,
}

/// The captures of the record being decoded, if it stores any.
#[derive(Default)]
struct Collecting(Option<Captures>);

/// How each query of the number being decoded is written, which is what outlasts a change to the content.
#[derive(Default)]
pub(super) struct Spellings(Vec<(Query, String)>);

impl Spellings {
    /// Packs that differ only in layout and comments must agree, so a typed record gives only its name.
    pub(super) fn note(&mut self, query: &Query, span: &Span) {
        let (text, is_letter) = (span.text(), |it: &char| it.is_alphanumeric());
        let spelling = match text.starts_with(char::is_lowercase) {
            true => text.chars().filter(is_letter).collect(),
            false => text.chars().take_while(is_letter).collect(),
        };
        self.0.push((query.clone(), spelling));
    }

    fn of(&self, query: &Query) -> &str {
        self.0.iter().rfind(|(own, _)| own == query).map_or("", |(_, spelling)| spelling)
    }
}

impl Captures {
    /// Runs `read`, and gives the captures of the numbers that it decodes.
    pub(crate) fn during<T>(
        cx: &mut Decoder<'_>,
        read: impl FnOnce(&mut Decoder<'_>) -> T,
    ) -> (T, Self) {
        let outer = cx.shared::<Collecting>().0.replace(Self::default());
        let value = read(cx);
        (value, std::mem::replace(&mut cx.shared::<Collecting>().0, outer).unwrap_or_default())
    }

    /// Adds the answer to each query to `values`.
    #[inline]
    pub(crate) fn take(&self, scope: &Scope<'_>, values: &mut Values) {
        self.0.iter().for_each(|capture| capture.take(scope, values));
    }

    /// The answers to the live queries, to fall back on when their source is gone.
    pub(crate) fn last_seen(&self, scope: &Scope<'_>) -> Values {
        let mut values = Values::new();
        self.0
            .iter()
            .filter(|capture| capture.live)
            .for_each(|capture| capture.take(scope, &mut values));
        values
    }

    pub(crate) fn any_live(&self) -> bool {
        self.0.iter().any(|capture| capture.live)
    }
}

impl Capture {
    fn take(&self, scope: &Scope<'_>, values: &mut Values) {
        if let Some(answer) = scope.answer(&self.query) {
            values.set(self.key, math::finite(answer));
        }
    }
}

pub(super) fn rewrite(
    program: &mut Program<Query>,
    mode: Capturing,
    node: &Node,
    cx: &mut Decoder<'_>,
) {
    let (context, path) = (cx.context(), cx.path().to_owned());
    let spellings = std::mem::take(cx.shared::<Spellings>());
    let stores = ["effect", "modifier", "carried"].contains(&context);
    let Some(captures) = cx.shared::<Collecting>().0.as_mut().filter(|_| stores) else {
        let is_kept_up_to_date =
            mode == Capturing::Live && ["modifier", "watched"].contains(&context);
        if mode != Capturing::AsUsual && !is_kept_up_to_date {
            let help =
                "only effects, projectiles and zones store what they read; write the formula alone";
            cx.invalid(node, "this number is always worked out when it is used", help);
        }
        return;
    };
    let live = mode == Capturing::Live;
    let everything = mode == Capturing::Everything || (context == "modifier" && !live);
    for (index, query) in program.queries_mut().iter_mut().enumerate() {
        // A question about the source and somebody else has another answer for each target.
        let reads_source =
            query.subjects().next().is_some() && query.subjects().all(|of| of == Subject::Source);
        // Whether the source is still there is never a question about the past.
        let is_about_now = matches!(query, Query::Present(_) | Query::IsAlive(_)) && !everything;
        let is_stored = matches!(query, Query::Variable(_) | Query::Value { .. });
        if is_stored || is_about_now || !(everything || reads_source) {
            continue;
        }
        let known = captures.0.iter().find(|known| (&known.query, known.live) == (&*query, live));
        let key = known.map(|known| known.key).unwrap_or_else(|| {
            let key = ValueKey::of(&format!("{path}#{index}#{}", spellings.of(query)));
            captures.0.push(Capture { key, query: query.clone(), live });
            key
        });
        *query = Query::Captured { key, query: Box::new(query.clone()), live };
    }
}
