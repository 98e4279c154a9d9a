//! The uses that a rename could not follow: in text that is not the author's, or that no variant compiles.

use super::{at, why_fixed};
use crate::index::{Role, Symbol};
use crate::lsp::references::{Family, Key, Member, Surveyed, are_partners, key, named};
use crate::lsp::view::{View, views};
use crate::lsp::words::{Word, words};
use crate::preprocess::Kind;
use crate::project::{Shader, is_host};
use crate::tree::Storage;
use crate::{Location, Origin, Span, Stage};
use std::collections::{BTreeMap, HashSet};

pub fn check(files: &[Surveyed], gap: Option<String>, family: &Family, old: &str, new: &str) -> Result<(), String> {
    let taken = named(files, new);
    let all = || family.members.iter().chain(&family.namesakes);
    let is_resolved = |member: &&Member| !matches!(member.occurrence.symbol, Symbol::Callee(_));
    let resolved = all().chain(&taken).filter(is_resolved).map(|member| key(&member.place)).collect();
    let rename = Rename { files, family, old, new, resolved };
    let reason = (rename.fixed_use())
        .or_else(|| rename.shared_use())
        .or_else(|| rename.unresolved_use())
        .or_else(|| rename.use_in_other_variant())
        .or_else(|| rename.unchecked_use())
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
}

impl Rename<'_> {
    /// The declarations that are outside any function.
    fn globals(&self) -> impl Iterator<Item = &Member<'_>> {
        self.family.members.iter().filter(|member| member.occurrence.role != Role::Use && reach(member).end == u32::MAX)
    }

    /// Whether other shaders can get the symbol by including a file.
    fn is_shared(&self) -> bool {
        self.globals().any(|member| member.view.shader.is_library || member.place.origin != Origin::Own)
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
            self.unresolved_in(view).find(|(word, _)| is_near(word)).map(unknown)
        })
    }

    /// The old name, unresolved, in a shader that lacks the symbol now but may have it with other macros.
    fn use_in_other_variant(&self) -> Option<String> {
        let (is_shared, globals) = (self.is_shared(), self.globals().collect::<Vec<_>>());
        let exposed: Vec<_> = globals.iter().filter(|member| member.interface().is_some()).collect();
        let is_skipped_by_owner = globals.iter().any(|member| skips_include(member.view));
        let may_have_symbol = |view: &View| {
            let has_file =
                |member: &&Member| view.map.pieces().iter().any(|piece| *piece.source.file() == member.place.file);
            (is_shared && (skips_include(*view) || globals.iter().any(has_file)))
                || (is_skipped_by_owner && view.shader.is_library)
                || exposed.iter().any(|member| are_partners(member.view.shader, view.shader))
        };
        let suspects = self.files.iter().flat_map(|file| views(file.shaders())).filter(may_have_symbol);
        suspects.flat_map(|view| self.unresolved_in(view)).find(|(word, _)| word.text == self.old).map(unknown)
    }

    fn unresolved_in<'v>(&self, view: View<'v>) -> impl Iterator<Item = (Word<'v>, Location)> {
        all_words(view)
            .filter(|word| word.kind == Kind::Name && [self.old, self.new].contains(&word.text))
            .filter(|word| !matches!(word.directive, Some("include" | "error" | "extension" | "version")))
            .map(move |word| (word, view.locate(word.span)))
            .filter(|(_, place)| !self.resolved.contains(&key(place)))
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
            let place =
                |start| Location { file: file.clone(), range: start..start, origin: Origin::Own, is_verbatim: true };
            let mut places = whole_words(file.text(), self.old).map(place);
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
        _ => Span { start: 0, end: u32::MAX },
    }
}

fn unknown((word, place): (Word, Location)) -> String {
    let causes = "`#if` turns it off, its macro is never used, or it has an error";
    format!("what `{}` means at {} is not known: {causes}", word.text, at(&place))
}

/// Whether a directive that brings in a file has not been obeyed.
fn skips_include(view: View) -> bool {
    let obeyed: HashSet<_> = view.map.pieces().iter().filter_map(|piece| Some(piece.included_at?.start)).collect();
    let is_skipped = |(hash, name): (Word, Word)| {
        hash.kind == Kind::Hash && name.text == "include" && !obeyed.contains(&hash.span.start)
    };
    all_words(view).zip(all_words(view).skip(1)).any(is_skipped)
}

fn all_words(view: View<'_>) -> impl Iterator<Item = Word<'_>> {
    view.map.pieces().iter().flat_map(move |piece| words(view, Span { start: piece.start, end: u32::MAX }))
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
