//! Guesses at what a misspelt name meant.

use std::collections::BTreeMap;

use crate::keys::{MAX_KEY_BYTES, key_fault};
use crate::{Code, Diagnostic, RegistryShape, Span};

/// The most names that a hint lists in full.
const MAX_LISTED: usize = 12;

/// How many keys one pass compares in search of likely fixes. Each search reads a whole registry,
/// so with no bound a pack full of wrong keys would take quadratic time to refuse.
const MAX_COMPARISONS: usize = 200_000;

/// The candidate that `written` is most likely a slip for, if any is near enough.
pub fn closest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
    // No name is this long, and comparing two texts takes the product of their lengths.
    if written.len() > MAX_KEY_BYTES {
        return None;
    }
    let written = written.to_lowercase();
    let allowed = (local_name(&written).chars().count() / 3).max(1);
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        if candidate == written {
            0
        } else if local_name(&candidate) == local_name(&written) {
            1
        } else if candidate.len().abs_diff(written.len()) > allowed {
            usize::MAX
        } else {
            strsim::osa_distance(&written, &candidate)
        }
    };
    let scored = candidates.into_iter().map(|candidate| (distance(candidate), candidate));
    scored.filter(|&(distance, _)| distance <= allowed).min().map(|(_, candidate)| candidate)
}

/// The likely fix for an unknown name: the closest candidate, or else what is on offer.
pub fn hint<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let candidates: Vec<&str> = candidates.into_iter().collect();
    if let Some(meant) = closest(written, candidates.iter().copied()) {
        return format!("did you mean `{meant}`?");
    }
    let listed: Vec<_> = candidates.iter().take(MAX_LISTED).map(|c| format!("`{c}`")).collect();
    match candidates.len() {
        0 => "there are none to choose from here".to_owned(),
        count if count > MAX_LISTED => {
            format!("expected one of {}, and {} more", listed.join(", "), count - MAX_LISTED)
        }
        _ => format!("expected one of {}", listed.join(", ")),
    }
}

/// A key that names no record.
pub(crate) struct Missing<'a> {
    pub key: &'a str,
    /// Where its redirects end.
    pub meant: &'a str,
    pub span: &'a Span,
    /// The patch that deleted its record.
    pub deleted: Option<&'a Span>,
}

/// Explains unknown keys.
#[derive(Default)]
pub(crate) struct KeyAdvisor {
    comparisons: usize,
    guesses: BTreeMap<(&'static str, String), Option<String>>,
}

impl KeyAdvisor {
    /// The fault to report. There is none if the record seems to be there under a malformed key,
    /// which is reported where it is declared.
    pub(crate) fn explain<'a>(
        &mut self,
        Missing { key, meant, span, deleted }: Missing<'_>,
        registry: &RegistryShape,
        declared: impl Iterator<Item = &'a str>,
    ) -> Option<Diagnostic> {
        let mut message = format!("no {} is called `{key}`", registry.noun);
        if meant != key {
            message += &format!(", which redirects to `{meant}`");
        }
        let fault = Diagnostic::error(Code::UnknownKey, span, message);
        if let Some(patch) = deleted {
            return Some(fault.help("stop using it, or keep it").related(patch, "deleted here"));
        }
        let guess = self.guesses.entry((registry.name, meant.to_owned())).or_insert_with(|| {
            let within_budget = self.comparisons < MAX_COMPARISONS;
            let counted = declared.inspect(|_| self.comparisons += 1);
            within_budget.then(|| closest(meant, counted).map(str::to_owned))?
        });
        let help = match guess {
            Some(guess) if key_fault(guess, registry.hierarchical).is_some() => return None,
            Some(guess) => format!("did you mean `{guess}`?"),
            None => format!("check its spelling, or declare it in `data/{}/`", registry.name),
        };
        Some(fault.help(help))
    }
}

fn local_name(key: &str) -> &str {
    key.split_once(':').map_or(key, |(_, name)| name)
}
