//! Guesses at what a misspelt name meant.

/// The most names that a hint lists in full.
const MAX_LISTED: usize = 12;

/// The candidate that `written` is most likely a slip for, if any is near enough.
pub fn closest<'a>(
    written: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<&'a str> {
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

fn local_name(key: &str) -> &str {
    key.split_once(':').map_or(key, |(_, name)| name)
}
