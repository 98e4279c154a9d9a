//! One build of a shader with its index, and the way from a place in a file into it.

use super::workspace::{Document, Workspace};
use crate::index::{Index, Occurrence};
use crate::language::{Availability, Overload};
use crate::project::Shader;
use crate::tree::Builtin;
use crate::{Location, SourceMap, Span};
use std::path::Path;

#[derive(Clone, Copy)]
pub struct View<'a> {
    pub shader: &'a Shader,
    pub map: &'a SourceMap,
    pub index: &'a Index,
}

/// One for each variant of each shader.
pub fn views(shaders: &[Shader]) -> impl Iterator<Item = View<'_>> {
    shaders.iter().flat_map(|shader| {
        let builds = shader.builds.iter();
        builds.filter_map(move |build| Some(View { shader, map: &build.map, index: build.checked.index.as_deref()? }))
    })
}

/// The views that have an offset of a file, each with its address. Those in which `#if` turns it off come last.
pub fn views_at<'a>(views: impl Iterator<Item = View<'a>>, path: &Path, offset: usize) -> Vec<(View<'a>, u32)> {
    let mut found: Vec<_> = views.filter_map(|view| Some((view, view.map.address_of(path, offset)?))).collect();
    found.sort_by_key(|(view, at)| view.map.inactive().iter().any(|span| (span.start..span.end).contains(at)));
    found
}

impl Workspace {
    /// A document's own views, and then those of the open shaders that include it and may declare what it lacks.
    pub fn views_at<'a>(&'a self, document: &'a Document, offset: usize) -> Vec<(View<'a>, u32)> {
        let others = self.documents.values().filter(|other| other.path != document.path);
        let all = [document].into_iter().chain(others).flat_map(|document| views(document.shaders()));
        views_at(all, &document.path, offset)
    }

    /// The name at an offset, in each view that knows what it means.
    pub fn names_at<'a>(&'a self, document: &'a Document, offset: usize) -> Vec<(View<'a>, &'a Occurrence)> {
        self.views_at(document, offset).into_iter().filter_map(|(view, at)| Some((view, view.name_at(at)?))).collect()
    }
}

impl<'a> View<'a> {
    /// The name that holds an address or ends there. A member of a block is a field first and then a variable.
    pub fn name_at(self, address: u32) -> Option<&'a Occurrence> {
        self.index.occurrences.iter().rfind(|found| (found.span.start..=found.span.end).contains(&address))
    }

    pub fn locate(self, span: Span) -> Location {
        self.map.locate(span)
    }

    pub fn can_use(self, availability: Availability) -> bool {
        let tree = &self.index.tree;
        availability.in_version(tree.version)
            && (availability.in_stage(tree.stage) || tree.is_library)
            && availability.extension.is_none_or(|extension| tree.extensions.contains(extension))
    }

    pub fn overloads(self, builtin: Builtin) -> impl Iterator<Item = &'static Overload> {
        builtin.overloads().iter().filter(move |overload| self.can_use(overload.availability))
    }
}
