//! `textDocument/references`: the occurrences of a symbol in every shader that has it, open or not.
//!
//! Each variant of each shader has symbols of its own. Two are one if they share a place in a file, or if they are the
//! same part of the interface in the two stages of a program.

use super::buffers::Overlay;
use super::protocol::Answer;
use super::view::{View, views};
use super::words::skipped_includes;
use super::workspace::{Document, Workspace};
use crate::index::{Occurrence, Role, Symbol};
use crate::project::{Shader, decode, partner};
use crate::tree::{Storage, StructId, Tree, Type};
use crate::{File, Location};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::Arc;

pub fn answer(workspace: &Workspace, params: &Value) -> Answer {
    let (document, offset) = workspace.cursor(params)?;
    let Some(&(view, name)) = workspace.names_at(document, offset).first() else { return Ok(Value::Null) };
    let start = view.locate(name.span);
    let (files, _) = survey(workspace, document, &[&view.index.tree[name.name], view.map.text(name.span)]);
    let uses_only = params["context"]["includeDeclaration"] == false;
    let found = Family::around(&files, &start, &view.index.tree[name.name]).members;
    let wanted = found.iter().filter(|member| !uses_only || member.occurrence.role == Role::Use);
    let places: BTreeMap<_, _> = wanted.map(|member| (key(&member.place), &member.place)).collect();
    Ok(places.into_values().filter_map(|place| workspace.location(place)).collect())
}

/// A file of the workspace, freshly checked.
pub struct Surveyed {
    pub file: Arc<File>,
    pub outcome: Result<Vec<Shader>, String>,
    /// The files that its shaders would have with other macros, if they skip any include.
    possible: BTreeSet<PathBuf>,
}

impl Surveyed {
    /// The files that one of its views lacks, and may include if `#if` were otherwise.
    pub fn skipped_by(&self, view: View) -> impl Iterator<Item = &PathBuf> {
        let is_read = move |path| view.map.pieces().iter().any(|piece| piece.source.file().path.as_ref() == Some(path));
        self.possible.iter().filter(move |&path| !is_read(path))
    }

    pub fn shaders(&self) -> &[Shader] {
        self.outcome.as_deref().unwrap_or_default()
    }
}

/// The files around a document that have any of these names in their text or in what they include, or that skip an
/// include, and why the search may have missed some.
pub fn survey(workspace: &Workspace, document: &Document, names: &[&str]) -> (Vec<Surveyed>, Option<String>) {
    let project = Overlay::new(&workspace.buffers).project();
    let check = |path: PathBuf| {
        let bytes = project.files().read(&path, project.read_limit(&path).unwrap_or(u32::MAX.into()));
        let text = decode(bytes.map_err(|cause| format!("cannot read {}: {cause}", path.display()))?);
        let outcome = project.check_text(&path, text.clone());
        let skips =
            |shader: &&Shader| views(std::slice::from_ref(shader)).any(|view| skipped_includes(view).next().is_some());
        let builds = outcome.iter().flatten().filter(skips).flat_map(|shader| &shader.builds);
        let possible = builds.flat_map(|build| project.possible_sources(build)).collect();
        Ok(Surveyed { file: File::new(path.to_string_lossy(), Some(path.clone()), text), outcome, possible })
    };
    let is_in_text = |text: &str| names.iter().any(|name| text.contains(name));
    let is_in_view =
        |view: View| view.map.pieces().iter().any(|piece| piece.offset == 0 && is_in_text(piece.source.text()));
    let (mut files, mut gap) = (Vec::new(), None);
    let mut seen = workspace.files_around(document, &project);
    let mut waiting = seen.clone();
    while let Some(found) = waiting.pop_first() {
        match found.and_then(check) {
            Ok(own) if !own.possible.is_empty() => {
                // The search may not come upon these: a chunk can have any name, or lie in a package.
                let skipped = views(own.shaders()).flat_map(|view| own.skipped_by(view));
                waiting.extend(skipped.cloned().map(Ok).filter(|path| seen.insert(path.clone())));
                files.push(own);
            }
            Ok(own) if is_in_text(own.file.text()) || views(own.shaders()).any(is_in_view) => files.push(own),
            Ok(_) => {}
            Err(cause) => gap = Some(cause),
        }
    }
    (files, gap)
}

pub type Key = (OsString, usize);

/// Equal for one place, whichever shader it is seen from.
pub fn key(place: &Location) -> Key {
    (place.file.identity().into(), place.range.start)
}

/// An occurrence in one of many views.
pub struct Member<'a> {
    pub view: View<'a>,
    /// Tells the views apart.
    pub number: usize,
    pub occurrence: &'a Occurrence,
    pub place: Location,
}

/// The occurrences of a name, parted by whether they mean the same as one of them.
pub struct Family<'a> {
    pub members: Vec<Member<'a>>,
    pub namesakes: Vec<Member<'a>>,
}

impl<'a> Family<'a> {
    pub fn around(files: &'a [Surveyed], start: &Location, name: &str) -> Self {
        let (mut members, mut namesakes) = (Vec::new(), named(files, name));
        // A preset's text is the same in shaders that have nothing else in common, as is the body of a macro.
        let is_link =
            |member: &Member| member.occurrence.span == member.occurrence.site && member.place.file.path.is_some();
        let (mut places, mut exposed) = (HashSet::from([key(start)]), HashMap::<String, Vec<&Shader>>::new());
        loop {
            let is_paired = |other: &Member| {
                let owners = other.interface().and_then(|path| exposed.get(&path));
                owners.into_iter().flatten().any(|owner| are_partners(owner, other.view.shader))
            };
            let linked = namesakes.iter().filter(|other| places.contains(&key(&other.place)) || is_paired(other));
            let linked = linked.filter(|other| is_link(other) || members.is_empty());
            let symbols: HashSet<_> = linked.map(|other| (other.number, other.occurrence.symbol)).collect();
            if symbols.is_empty() {
                return Self { members, namesakes };
            }
            for member in namesakes.extract_if(.., |other| symbols.contains(&(other.number, other.occurrence.symbol))) {
                places.extend(is_link(&member).then(|| key(&member.place)));
                if let Some(path) = member.interface() {
                    exposed.entry(path).or_default().push(member.view.shader);
                }
                members.push(member);
            }
        }
    }
}

/// Every occurrence of a name. glslify may have changed the name of what is written so.
pub fn named<'a>(files: &'a [Surveyed], name: &str) -> Vec<Member<'a>> {
    let in_view = |(number, view): (usize, View<'a>)| {
        let is_named = move |own: &&Occurrence| &view.index.tree[own.name] == name || view.map.text(own.span) == name;
        let occurrences = view.index.occurrences.iter().filter(is_named);
        occurrences.map(move |occurrence| Member { view, number, occurrence, place: view.locate(occurrence.span) })
    };
    files.iter().flat_map(|file| views(file.shaders())).enumerate().flat_map(in_view).collect()
}

/// Whether two shaders are the stages of one program.
pub fn are_partners(a: &Shader, b: &Shader) -> bool {
    let (own, other) = (&a.location.file, &b.location.file);
    match a.is_embedded {
        true => own == other && a.program == b.program && a.location != b.location,
        false => own.path.as_deref().and_then(partner).is_some_and(|path| Some(path) == other.path),
    }
}

impl Member<'_> {
    /// If this declares something that is matched by name from outside the shader, that name.
    pub fn interface(&self) -> Option<String> {
        let (tree, Occurrence { name, symbol, role, .. }) = (&self.view.index.tree, *self.occurrence);
        let is_shared =
            |storage| matches!(storage, Storage::Uniform | Storage::BlockMember | Storage::Input | Storage::Output);
        let is_exposed = |id: StructId| {
            let shared = tree.globals.iter().filter(|&&global| is_shared(tree[global].storage));
            tree[id].is_block || contains(tree, shared.map(|&global| tree[global].ty).collect(), id)
        };
        match symbol {
            _ if role != Role::Definition => None,
            Symbol::Variable(id) if is_shared(tree[id].storage) => Some(tree[name].into()),
            Symbol::Struct(id) if is_exposed(id) => Some(format!("struct {}", &tree[name])),
            Symbol::Field(id, _) if is_exposed(id) => {
                Some(format!("{}.{}", tree.type_name(Type::Struct(id)), &tree[name]))
            }
            _ => None,
        }
    }
}

/// Whether a struct is among some types or their fields.
fn contains(tree: &Tree, mut waiting: Vec<Type>, wanted: StructId) -> bool {
    let mut seen = HashSet::new();
    while let Some(ty) = waiting.pop() {
        if seen.insert(tree.element(ty)) {
            waiting.extend(tree.fields(tree.element(ty)).iter().map(|field| field.ty));
        }
    }
    seen.contains(&Type::Struct(wanted))
}
