//! Comments that silence warnings: `// essl-disable-line`, `-next-line` and `-file`, each with any rules after it.

use super::Build;
use super::levels::Rules;
use super::settings::Settings;
use crate::{Diagnostic, Location, Origin, Rule, Severity, Source, Span};
use memchr::memmem::Finder;
use std::collections::HashMap;
use std::ops::Range;
use std::sync::LazyLock;

const MARK: &str = "essl-disable";
/// Setting up the search takes longer than searching a shader.
static FINDER: LazyLock<Finder> = LazyLock::new(|| Finder::new(MARK));

/// One rule of one comment.
struct Suppression {
    place: Location,
    /// The line that it covers, or `None` for the whole file.
    line: Option<usize>,
    /// An error says what is wrong with the comment.
    rules: Result<Rules, String>,
}

/// Drops the warnings that comments silence. `is_complete` says whether every rule has had its say, so that a
/// comment that silences nothing is worth a warning itself.
pub fn apply(
    diagnostics: &mut Vec<Diagnostic<Location>>,
    own: &Source,
    builds: &[Build],
    settings: &Settings,
    is_complete: bool,
) {
    let suppressions = find(own, Origin::Own);
    if suppressions.is_empty() && diagnostics.is_empty() {
        return;
    }
    let (mut own, mut elsewhere) = (silenced_by(&suppressions), HashMap::new());
    diagnostics.retain(|diagnostic| {
        let Location { file, origin, .. } = &diagnostic.span;
        if diagnostic.severity == Severity::Error || (suppressions.is_empty() && *origin == Origin::Own) {
            return true;
        }
        let line = file.lines().line(diagnostic.span.range.start as u32);
        let silenced = if *origin == Origin::Own {
            &mut own
        } else {
            let read = || silenced_by(&find(&file.clone().into(), *origin));
            elsewhere.entry(file.identity().to_owned()).or_insert_with(read)
        };
        let keys = [None, Some(line)].map(|line| [(line, Rules::All), (line, Rules::One(diagnostic.rule))]);
        keys.as_flattened().iter().filter_map(|key| silenced.get_mut(key).map(|is_used| *is_used = true)).count() == 0
    });
    let most = diagnostics.len() + settings.options.limits.diagnostics as usize;
    for Suppression { place, line, rules } in suppressions {
        let message = match rules {
            _ if diagnostics.len() == most => break,
            Err(message) => message,
            Ok(rules) if own[&(line, rules)] => continue,
            Ok(_) if !is_complete || builds.iter().all(|build| is_inactive(&place, build)) => continue,
            Ok(Rules::One(rule)) if settings.levels.is_off(rule) => continue,
            Ok(Rules::One(rule)) => format!("there is no `{rule}` warning here to silence"),
            Ok(Rules::All) => "there is no warning here to silence".into(),
        };
        diagnostics.push(Diagnostic {
            severity: Severity::Warning,
            ..Diagnostic::new(Rule::UnusedSuppression, place, message)
        });
    }
}

/// The lines and rules that comments cover, each with a flag for having silenced something.
fn silenced_by(suppressions: &[Suppression]) -> HashMap<(Option<usize>, Rules), bool> {
    suppressions.iter().filter_map(|found| Some(((found.line, *found.rules.as_ref().ok()?), false))).collect()
}

fn is_inactive(place: &Location, build: &Build) -> bool {
    let (inactive, range) = (build.map.inactive(), |span: &Span| build.map.locate(*span).range);
    let next = inactive.get(inactive.partition_point(|span| range(span).end <= place.range.start));
    next.is_some_and(|span| range(span).contains(&place.range.start))
}

fn find(source: &Source, origin: Origin) -> Vec<Suppression> {
    let (text, mut found) = (source.text(), Vec::new());
    for start in FINDER.find_iter(text.as_bytes()) {
        let before = text[..start].trim_end_matches([' ', '\t']);
        if !before.ends_with("//") && !before.ends_with("/*") {
            continue;
        }
        let mut words = words(text, start);
        let Some(command) = words.next() else { continue };
        let place = source.locate(command.clone(), origin);
        let own_line = source.file().lines().line(place.range.start as u32);
        let line = match &text[command][MARK.len()..] {
            "-line" => Some(own_line),
            "-next-line" => Some(own_line + 1),
            "-file" => None,
            _ => {
                let message = format!("expected `{MARK}-line`, `{MARK}-next-line` or `{MARK}-file`");
                found.push(Suppression { place, line: None, rules: Err(message) });
                continue;
            }
        };
        let count = found.len();
        found.extend(words.map(|word| Suppression {
            place: source.locate(word.clone(), origin),
            line,
            rules: text[word].parse(),
        }));
        if found.len() == count {
            found.push(Suppression { place, line, rules: Ok(Rules::All) });
        }
    }
    found
}

/// The words from `start` on, up to the end of the comment or a `--` before a reason.
fn words(text: &str, mut start: usize) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let rest = text[start..].trim_start_matches([' ', '\t', ',', ':']);
        let length = rest.bytes().take_while(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(byte)).count();
        let word = text.len() - rest.len()..text.len() - rest.len() + length;
        start = word.end;
        (length > 0 && !rest.starts_with('-')).then_some(word)
    })
}
