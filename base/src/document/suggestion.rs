//! The ends of error messages, which say what the writer may have meant.

/// The most names that a message lists. This is enough for every key of the keyboard, and more would bury the error.
const MAX_LISTED: usize = 80;

/// The end of an "unknown name" message: the nearest of `known`, or a list of them if none is near.
pub fn suggestion<'a>(given: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    let given: String = given.to_lowercase().chars().take(64).collect();
    let distance = |name: String| {
        let abbreviates = name.len() >= 3 && given.starts_with(&name);
        strsim::damerau_levenshtein(&given, &name).min(if abbreviates { 2 } else { usize::MAX })
    };
    let distances = known.iter().map(|name| (distance(name.to_lowercase()), name));
    let length = given.chars().count();
    match distances.min_by_key(|(distance, _)| *distance) {
        Some((distance, name)) if distance <= length.div_ceil(2) && distance < length => {
            format!("; did you mean `{name}`?")
        }
        _ if known.len() > MAX_LISTED => {
            format!(
                "; expected one of: {} and {} more",
                known[..MAX_LISTED].join(", "),
                known.len() - MAX_LISTED
            )
        }
        _ => format!("; expected one of: {}", known.join(", ")),
    }
}

/// Returns a hint if the `line` has a curly quote or an unusual space. Text pasted from a web page or a word
/// processor brings these, and they look right but are not TOML.
pub(super) fn look_alike(line: &str) -> Option<String> {
    line.chars().find_map(|found| {
        let plain = match found {
            '“' | '”' | '‘' | '’' => "quote",
            _ if found.is_whitespace() && !found.is_ascii() => "space",
            _ => return None,
        };
        Some(format!("; this line holds U+{:04X}, which is not a plain {plain}", u32::from(found)))
    })
}
