//! The uses that a rename could not follow: in text that is not the author's, or that no variant compiles.

use super::{at, raw, why_fixed};
use crate::index::{Role, Symbol};
use crate::lsp::references::{Family, Key, Member, Surveyed, are_partners, key, named};
use crate::lsp::view::{View, views};
use crate::lsp::words::{Word, all_words, skipped_includes};
use crate::project::{Shader, is_host};
use crate::tree::Storage;
use crate::{Location, Origin, Rule, Span, Stage};
use std::collections::{BTreeMap, HashSet};
use std::ptr;

const EVERYWHERE: Span = Span { start: 0, end: u32::MAX };

pub fn check(files: &[Surveyed], gap: Option<String>, family: &Family, old: &str, new: &str) -> Result<(), String> {
    let taken = named(files, new);
    let is_resolved = |member: &&Member| !matches!(member.occurrence.symbol, Symbol::Callee(_));
    let all = || family.members.iter().chain(&family.namesakes).chain(&taken).filter(is_resolved);
    let resolved = all().map(|member| key(&member.place)).collect();
    let owners: HashSet<_> = family.members.iter().map(|member| ptr::from_ref(member.view.shader)).collect();
    let is_settled = |member: &&Member| owners.contains(&ptr::from_ref(member.view.shader)) || is_private(member);
    let settled = all().filter(is_settled).map(|member| key(&member.place)).collect();
    let rename = Rename { files, family, old, new, resolved, settled };
    let reason = (rename.fixed_use())
        .or_else(|| rename.shared_use())
        .or_else(|| rename.unresolved_use())
        .or_else(|| rename.use_in_other_variant())
        .or_else(|| rename.unchecked_use())
        .or_else(|| rename.loose_use())
        .or_else(|| gap.filter(|_| rename.is_shared() || rename.is_public()))
        .or_else(|| rename.use_in_other_stage(&taken));
    reason.map_or(Ok(()), Err)
}

struct Rename<'a> {
    files: &'a [Surveyed],
    family: &'a Family<'a>,
    old: &'a str,
    new: &'a str,
    /// The places of either name whose meaning is known in some variant.
    resolved: HashSet<Key>,
    /// Those whose meaning is known with the symbol present, or cannot depend on it.
    settled: HashSet<Key>,
}

impl Rename<'_> {
    /// The declarations that are outside any function.
    fn globals(&self) -> impl Iterator<Item = &Member<'_>> {
        self.family.members.iter().filter(|member| member.occurrence.role != Role::Use && reach(member).end == u32::MAX)
    }

    /// Whether other shaders can get the symbol by including a file, or by splicing in an earlier constant.
    fn is_shared(&self) -> bool {
        self.globals().any(|Member { view: View { shader, .. }, place, .. }| {
            shader.is_library || place.origin != Origin::Own || place.range.start < shader.location.range.start
        })
    }

    /// Whether the program can reach the symbol by name, as it can a macro that is tested before it is defined.
    fn is_public(&self) -> bool {
        self.family.members.iter().any(|member @ Member { view, occurrence, .. }| match occurrence.symbol {
            Symbol::Macro(_) => view.index.definition(occurrence).is_none_or(|own| occurrence.site.start < own.start),
            _ => member.interface().is_some(),
        })
    }

    fn fixed_use(&self) -> Option<String> {
        self.family.members.iter().find_map(|Member { view, occurrence, place, .. }| {
            let written = view.map.text(occurrence.span);
            match occurrence.symbol {
                _ if view.index.is_partial => {
                    Some(format!("an error keeps part of the shader at {} from being read", at(&view.shader.location)))
                }
                Symbol::Builtin(..) | Symbol::Selection(_) => Some(format!("at {} it is built in too", at(place))),
                _ if written != self.old => Some(format!("at {} it is written `{written}`", at(place))),
                _ => why_fixed(place),
            }
        })
    }

    fn shared_use(&self) -> Option<String> {
        let places: HashSet<_> = self.family.members.iter().map(|member| key(&member.place)).collect();
        let shared = self.family.namesakes.iter().find(|other| places.contains(&key(&other.place)))?;
        Some(format!("in the macro at {} it also means something else", at(&shared.place)))
    }

    /// Either name, in reach of the symbol, where no variant says what it means.
    fn unresolved_use(&self) -> Option<String> {
        let mut reaches = BTreeMap::new();
        for member in self.family.members.iter().filter(|member| member.occurrence.role != Role::Use) {
            let reach = reach(member);
            reaches
                .entry(member.number)
                .and_modify(|(_, all): &mut (_, Span)| *all = all.to(reach))
                .or_insert((member.view, reach));
        }
        reaches.into_values().find_map(|(view, reach)| {
            // A macro that is defined earlier may be used in reach.
            let is_near = |word: &Word| {
                word.span.start < reach.end && (reach.start <= word.span.start || word.directive == Some("define"))
            };
            let found = self.unknown_in(view, &self.resolved).find(|(word, _)| is_near(word));
            found.map(|(word, place)| unknown(word.text, &place)).or_else(|| self.skipped_use(view, reach))
        })
    }

    /// The old name in a shader that lacks the symbol now but may have it with other macros.
    fn use_in_other_variant(&self) -> Option<String> {
        let (is_shared, globals) = (self.is_shared(), self.globals().collect::<Vec<_>>());
        let exposed: Vec<_> = globals.iter().filter(|member| member.interface().is_some()).collect();
        let homes: HashSet<_> = globals.iter().filter_map(|member| member.place.file.path.as_ref()).collect();
        let in_view = |file: &Surveyed, view: View| {
            let mut read = view.map.pieces().iter().filter_map(|piece| piece.source.file().path.as_ref());
            // A namesake here may be the stand-in for what the include would declare.
            let known =
                if file.skipped_by(view).any(|path| homes.contains(path)) && skipped_includes(view).next().is_some() {
                    &self.settled
                } else if (is_shared && read.any(|path| homes.contains(path)))
                    || exposed.iter().any(|member| are_partners(member.view.shader, view.shader))
                {
                    &self.resolved
                } else {
                    return None;
                };
            let found = self.unknown_in(view, known).find(|(word, _)| word.text == self.old);
            found.map(|(word, place)| unknown(word.text, &place)).or_else(|| self.skipped_use(view, EVERYWHERE))
        };
        self.files.iter().find_map(|file| views(file.shaders()).find_map(|view| in_view(file, view)))
    }

    /// Either name in a file that a view would include with other macros. What it means elsewhere says nothing.
    fn skipped_use(&self, view: View, reach: Span) -> Option<String> {
        let last = skipped_includes(view).take_while(|&address| address < reach.end).last()?;
        let own = self.files.iter().find(|own| own.file.path == view.shader.location.file.path)?;
        let skipped: HashSet<_> = own.skipped_by(view).collect();
        let files = self.files.iter().filter(|other| other.file.path.as_ref().is_some_and(|it| skipped.contains(it)));
        let found = files
            .flat_map(|other| raw::mentions(&other.file, &[self.old, self.new]))
            .find(|found| (reach.start <= last || found.is_in_macro) && !self.settled.contains(&key(&found.place)))?;
        Some(unknown(found.name, &found.place))
    }

    fn unknown_in<'v>(&self, view: View<'v>, known: &HashSet<Key>) -> impl Iterator<Item = (Word<'v>, Location)> {
        all_words(view)
            .filter(|word| word.is_code() && [self.old, self.new].contains(&word.text))
            .map(move |word| (word, view.locate(word.span)))
            .filter(|(_, place)| !known.contains(&key(place)))
    }

    /// The old name in code that nothing gives a definition, so that the program may join it with the symbol's text.
    fn loose_use(&self) -> Option<String> {
        let Family { members, namesakes } = self.family;
        let defined = members.iter().chain(namesakes).filter(|member| has_body(member) == Some(true));
        let defined: HashSet<_> = defined.map(|member| key(&member.place)).collect();
        let is_bodiless = |member: &Member| has_body(member).is_some() && !defined.contains(&key(&member.place));
        let (is_shared, lacks_body) = (self.is_shared(), members.iter().all(is_bodiless));
        let is_other_half = |other: &&Member| {
            !self.settled.contains(&key(&other.place))
                && ((is_shared && is_bodiless(other)) || (lacks_body && has_body(other) == Some(true)))
        };
        let halves = namesakes.iter().filter(is_other_half).map(|other| other.place.clone());
        let found =
            halves.chain(self.files.iter().filter(|_| is_shared).flat_map(|file| self.unbound_in(file))).next()?;
        Some(format!("the program may join it with the code at {}", at(&found)))
    }

    /// Where the old name is undeclared, or in a string that is no part of a checked shader.
    fn unbound_in(&self, surveyed: &Surveyed) -> impl Iterator<Item = Location> {
        let errors = surveyed.shaders().iter().flat_map(|shader| &shader.diagnostics);
        let undeclared = errors.filter(|error| error.rule == Rule::UndeclaredName).map(|error| error.span.clone());
        let is_unread = |place: &Location| {
            let has =
                |path| views(surveyed.shaders()).any(|view| view.map.address_of(path, place.range.start).is_some());
            place.file.path.as_deref().is_some_and(|path| is_host(path) && !has(path))
        };
        let is_unresolved = |place: &Location| !self.resolved.contains(&key(place));
        let written = raw::mentions(&surveyed.file, &[self.old]).into_iter().map(|found| found.place);
        undeclared
            .filter(|place| place.file.text().get(place.range.clone()) == Some(self.old))
            .filter(is_unresolved)
            .chain(written.filter(is_unresolved).filter(is_unread))
    }

    /// The old name in a script that may look it up, or in a shader that could not be checked and may include it.
    fn unchecked_use(&self) -> Option<String> {
        let (is_public, is_shared) = (self.is_public(), self.is_shared());
        self.files.iter().find_map(|surveyed| {
            let (file, shaders) = (&surveyed.file, surveyed.shaders());
            let is_unchecked = surveyed.outcome.is_err()
                || shaders.iter().any(|shader| shader.builds.is_empty())
                || views(shaders).any(|view| view.index.is_partial);
            let reason = if is_public && file.path.as_deref().is_some_and(is_host) {
                "the program may look it up by name"
            } else if is_unchecked && (is_shared || self.globals().any(|member| member.place.file == *file)) {
                "a shader that cannot be checked may use it"
            } else {
                return None;
            };
            let mut places = whole_words(file.text(), self.old).map(|start| raw::place(file, start));
            let is_comment = |place: &Location| {
                file.text()[..place.range.start]
                    .rsplit(['\n', '\r'])
                    .next()
                    .is_some_and(|line| line.trim_start().starts_with("//"))
            };
            let found = places.find(|place| !self.resolved.contains(&key(place)) && !is_comment(place))?;
            Some(format!("{reason}, at {}", at(&found)))
        })
    }

    fn use_in_other_stage(&self, taken: &[Member]) -> Option<String> {
        let is_paired =
            |shader: &Shader| self.files.iter().flat_map(Surveyed::shaders).any(|other| are_partners(shader, other));
        self.family.members.iter().filter(|member| member.interface().is_some()).find_map(|own| {
            let is_partner = |other: &&Member| are_partners(own.view.shader, other.view.shader);
            if let Some(other) = taken.iter().filter(is_partner).find(|other| other.interface().is_some()) {
                return Some(format!("the other stage has a `{}`, at {}", self.new, at(&other.place)));
            }
            let stage = varying_stage(own)?;
            let may_be_linked = |other: &&Member| {
                varying_stage(other).is_some_and(|other| other != stage)
                    && !(is_paired(own.view.shader) && is_paired(other.view.shader))
            };
            let other = self.family.namesakes.iter().find(may_be_linked)?;
            Some(format!("the program may link it with the varying at {}", at(&other.place)))
        })
    }
}

/// The stretch in which a declaration can be meant.
fn reach(Member { view, occurrence, .. }: &Member) -> Span {
    let binding = view.index.bindings.iter().find(|binding| binding.symbol == occurrence.symbol);
    match (occurrence.symbol, binding) {
        (_, Some(binding)) if binding.is_local => binding.scope,
        // A parameter of a prototype, or of a macro, whose body the preprocessor has read.
        (Symbol::Variable(_) | Symbol::MacroParameter(_), None) => Span::default(),
        _ => EVERYWHERE,
    }
}

/// Whether it is a local or a parameter of its own file, and so the same whoever includes that.
fn is_private(member @ Member { view, occurrence, place, .. }: &Member) -> bool {
    reach(member) != EVERYWHERE
        && view.index.definition(occurrence).is_some_and(|span| view.locate(span).file == place.file)
}

/// `None` for what is not a function.
fn has_body(Member { view, occurrence, .. }: &Member) -> Option<bool> {
    let Symbol::Function(id) = occurrence.symbol else { return None };
    Some(view.index.tree[id].body.is_some())
}

fn unknown(name: &str, place: &Location) -> String {
    let causes = "`#if` turns it off, its macro is never used, or it has an error";
    format!("what `{name}` means at {} is not known: {causes}", at(place))
}

fn varying_stage(Member { view, occurrence, .. }: &Member) -> Option<Stage> {
    let (tree, Symbol::Variable(id)) = (&view.index.tree, occurrence.symbol) else { return None };
    let storage = if tree.stage == Stage::Vertex { Storage::Output } else { Storage::Input };
    (tree[id].storage == storage && !tree.is_library).then_some(tree.stage)
}

fn whole_words(text: &str, word: &str) -> impl Iterator<Item = usize> {
    let is_letter = |character: char| character.is_ascii_alphanumeric() || character == '_';
    let starts = text.match_indices(word).map(|(start, _)| start);
    starts
        .filter(move |&start| !text[..start].ends_with(is_letter) && !text[start + word.len()..].starts_with(is_letter))
}
