//! Text in a script that seems to be GLSL though no mark says so. It keeps a shader from passing unseen.

use crate::project::names::mentions_main;
use oxc_span::Span;
use std::collections::{BTreeMap, BTreeSet, HashSet};

/// The methods of a string that look for another.
const SEARCHES: [&str; 6] = ["replace", "replaceAll", "split", "includes", "indexOf", "lastIndexOf"];

#[derive(Default)]
pub struct Unmarked<'a> {
    /// The starts of the literals that seem to hold code.
    code: BTreeSet<u32>,
    /// The names that they go into.
    holders: HashSet<&'a str>,
    /// Each use of a name, by its start.
    pub references: BTreeMap<u32, &'a str>,
    /// The literals that declare `main` and that no unit stands for yet, by their start, with their holders.
    mains: BTreeMap<u32, Option<&'a str>>,
    /// The names in the shaders that are reported as not checked.
    reported: HashSet<&'a str>,
}

impl<'a> Unmarked<'a> {
    /// Notes a literal that [`is_code`]. `callee` is the function that it is passed to.
    pub fn add(&mut self, start: u32, text: &str, holder: Option<&'a str>, callee: Option<&str>) {
        self.code.insert(start);
        self.holders.extend(holder);
        // `replace('void main() {', …)` only finds a place in a shader that is somewhere else.
        let is_anchor = callee.is_some_and(|name| SEARCHES.contains(&name))
            && text.rsplit_once("main").is_some_and(|(_, rest)| !rest.contains('}'));
        if mentions_main(text) && !is_anchor {
            self.mains.insert(start, holder);
        }
    }

    /// Whether an expression has such text, or a name that holds some.
    pub fn is_in(&self, Span { start, end, .. }: Span) -> bool {
        self.code.range(start..end).next().is_some()
            || self.references.range(start..end).any(|(_, name)| self.holders.contains(name))
    }

    /// Notes that a unit stands for an expression, so that its text is not reported twice.
    pub fn cover(&mut self, Span { start, end, .. }: Span, is_reported: bool) {
        while let Some((&inner, _)) = self.mains.range(start..end).next() {
            self.mains.remove(&inner);
        }
        if is_reported {
            self.reported.extend(self.references.range(start..end).map(|(_, name)| name));
        }
    }

    /// The starts of the literals that declare `main` and that no unit stands for.
    pub fn left_over(&self) -> impl Iterator<Item = u32> {
        let is_reported = |holder: Option<&str>| holder.is_some_and(|name| self.reported.contains(name));
        self.mains.iter().filter(move |&(_, &holder)| !is_reported(holder)).map(|(&start, _)| start)
    }
}

/// A path, an address or a message seldom has a semicolon that ends a statement.
pub fn is_code(text: &str) -> bool {
    mentions_main(text) || text.split(';').skip(1).any(|after| !after.starts_with(char::is_alphanumeric))
}
