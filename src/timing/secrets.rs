//! Which samplers give secrets.

use crate::tree::{Storage, Tree, Type, VariableId};
use slotmap::SecondaryMap;
use std::fmt;

/// The samplers of one shader whose texels must not leak.
#[derive(Clone, Debug, Default)]
pub struct Secrets {
    /// For each uniform, the paths to its secret parts.
    parts: SecondaryMap<VariableId, Vec<Vec<Selector>>>,
}

#[derive(Clone, Copy, Debug)]
enum Selector {
    Field(u32),
    /// `None` is every element.
    Element(Option<u32>),
}

/// A name that matches no sampler of the shader.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownSampler(pub String);

impl fmt::Display for UnknownSampler {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "no sampler is called `{}`", self.0)
    }
}

impl std::error::Error for UnknownSampler {}

impl Secrets {
    /// Every sampler.
    pub fn all(tree: &Tree) -> Self {
        Self::whole(samplers(tree).chain(foreign_samplers(tree)))
    }

    /// Those that no name can rule out: the samplers that a library's functions are passed.
    pub fn unnamed(tree: &Tree) -> Self {
        Self::whole(foreign_samplers(tree))
    }

    fn whole(variables: impl Iterator<Item = VariableId>) -> Self {
        Self { parts: variables.map(|variable| (variable, vec![Vec::new()])).collect() }
    }

    /// Only these: `photo`, or a part of a uniform such as `layers[1].image` or `layers.image`.
    pub fn named(tree: &Tree, names: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self, UnknownSampler> {
        let mut secrets = Self::unnamed(tree);
        names.into_iter().try_for_each(|name| secrets.add(tree, name.as_ref()))?;
        Ok(secrets)
    }

    /// Those that are [`named`](Self::named) or, without any name, [`all`](Self::all).
    pub fn chosen(tree: &Tree, names: &[impl AsRef<str>]) -> Result<Self, UnknownSampler> {
        if names.is_empty() { Ok(Self::all(tree)) } else { Self::named(tree, names) }
    }

    /// Adds one name, in the form that [`named`](Self::named) takes.
    pub fn add(&mut self, tree: &Tree, name: &str) -> Result<(), UnknownSampler> {
        let (uniform, path) = resolve(tree, name).ok_or_else(|| UnknownSampler(name.into()))?;
        let mut paths = self.parts.remove(uniform).unwrap_or_default();
        paths.push(path);
        self.parts.insert(uniform, paths);
        Ok(())
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    /// Whether a uniform is a secret sampler or holds one.
    pub fn contains(&self, uniform: VariableId) -> bool {
        self.parts.contains_key(uniform)
    }

    /// Whether component number `offset` of a uniform is a secret sampler.
    pub(super) fn contains_component(&self, tree: &Tree, uniform: VariableId, offset: u64) -> bool {
        let leads_there = |path: &Vec<Selector>| {
            let end = path.iter().try_fold((tree[uniform].ty, offset), |(ty, offset), selector| match *selector {
                Selector::Field(index) => {
                    let field = tree.fields(ty)[index as usize];
                    Some((field.ty, offset.checked_sub(field.offset).filter(|&rest| rest < tree.components(field.ty))?))
                }
                Selector::Element(index) => {
                    let size = tree.components(tree.element(ty));
                    index
                        .is_none_or(|index| u64::from(index) == offset / size)
                        .then(|| (tree.element(ty), offset % size))
                }
            });
            end.is_some_and(|(ty, offset)| is_sampler(tree, ty, offset))
        };
        self.parts.get(uniform).is_some_and(|paths| paths.iter().any(leads_there))
    }
}

fn is_sampler(tree: &Tree, ty: Type, offset: u64) -> bool {
    let (ty, offset) = (tree.element(ty), offset % tree.components(tree.element(ty)));
    match tree.fields(ty).iter().rfind(|field| field.offset <= offset) {
        Some(field) => is_sampler(tree, field.ty, offset - field.offset),
        None => matches!(ty, Type::Sampler(_)),
    }
}

fn samplers(tree: &Tree) -> impl Iterator<Item = VariableId> {
    tree.globals.iter().copied().filter(|&id| tree[id].storage == Storage::Uniform && tree.has_sampler(tree[id].ty))
}

fn foreign_samplers(tree: &Tree) -> impl Iterator<Item = VariableId> {
    let roots = if tree.is_library { &tree.call_order[..] } else { &[] };
    roots.iter().flat_map(|&root| &tree[tree[root].parameters]).copied().filter(|&id| tree.has_sampler(tree[id].ty))
}

fn resolve(tree: &Tree, name: &str) -> Option<(VariableId, Vec<Selector>)> {
    let (mut uniform, mut path, mut ty) = (None, Vec::new(), Type::Void);
    for part in name.split('.') {
        let (word, index) = match part.split_once('[') {
            Some((word, rest)) => (word, Some(rest.strip_suffix(']')?.parse().ok()?)),
            None => (part, None),
        };
        if uniform.is_none() {
            ty = tree[*uniform.insert(samplers(tree).find(|&id| tree.variable_name(id) == word)?)].ty;
        } else {
            let field = tree.fields(ty).iter().position(|field| &tree[field.name] == word)?;
            path.push(Selector::Field(field as u32));
            ty = tree.fields(ty)[field].ty;
        }
        if index.is_some_and(|index| !ty.is_array() || index >= tree.length(ty)) {
            return None;
        }
        path.extend(ty.is_array().then_some(Selector::Element(index)));
        ty = tree.element(ty);
    }
    uniform.filter(|_| tree.has_sampler(ty)).map(|uniform| (uniform, path))
}
