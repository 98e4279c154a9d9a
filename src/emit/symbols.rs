//! Gives each symbol a name that no other symbol in sight has.
//!
//! The interface goes first, and follows [`Naming`]. Any other symbol follows it too if its name is free, and otherwise
//! gets a number, as in `_7color`. A prefixed or hashed name never has that form.

use super::{Emitter, NameMap, Naming, push_number};
use crate::diagnostic::{Diagnostic, Rule};
use crate::source::Span;
use crate::tree::{Name, Storage, Tree, Type, Variable, VariableId};
use slotmap::SecondaryMap;
use std::collections::{HashMap, HashSet};

/// A numbered name repeats the original only if that is this short, so that it stays within the limit on tokens.
const LONGEST_HINT: usize = 64;

/// A name in the output, as a range of [`Symbols::text`].
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Spelling(u32, u32);

pub struct Symbols<'a> {
    tree: &'a Tree,
    pub naming: Naming,
    text: String,
    pub variables: SecondaryMap<VariableId, Spelling>,
    pub functions: Vec<Spelling>,
    /// By name, whether a symbol in sight has it.
    is_taken: Vec<bool>,
    /// The names that locals have taken, innermost last.
    locals: Vec<Name>,
    last_number: u32,
    /// The shader's own names that look like numbered ones, where names are kept.
    lookalikes: HashSet<&'a str>,
}

impl<'a> Symbols<'a> {
    pub fn new(tree: &'a Tree, naming: Naming) -> Self {
        let (mut is_taken, mut lookalikes) = (vec![false; tree.names.len()], HashSet::new());
        if naming.keeps_names() {
            for name in tree.names.iter() {
                is_taken[name.index()] = name.builtin().is_some() || name == Name::MAIN;
                lookalikes.extend(matches!(tree[name].as_bytes(), [b'_', b'0'..=b'9', ..]).then(|| &tree[name]));
            }
        }
        Self {
            tree,
            naming,
            text: String::with_capacity(16 * tree.variables.len()),
            variables: SecondaryMap::with_capacity(tree.variables.len()),
            functions: vec![Spelling::default(); tree.functions.len()],
            is_taken,
            locals: Vec::with_capacity(32),
            last_number: 0,
            lookalikes,
        }
    }

    #[inline]
    pub fn text(&self, Spelling(start, end): Spelling) -> &str {
        &self.text[start as usize..end as usize]
    }

    fn spell(&mut self, write: impl FnOnce(&Naming, &mut String)) -> Spelling {
        let start = self.text.len() as u32;
        write(&self.naming, &mut self.text);
        Spelling(start, self.text.len() as u32)
    }

    pub fn verbatim(&mut self, name: &str) -> Spelling {
        self.spell(|_, text| text.push_str(name))
    }

    pub fn numbered(&mut self, hint: &str) -> Spelling {
        loop {
            self.last_number += 1;
            let number = self.last_number;
            let spelling = self.spell(|naming, text| {
                text.push('_');
                push_number(text, number);
                text.push_str(if hint.len() > LONGEST_HINT || naming.is_hashed() { "" } else { hint });
            });
            if !self.lookalikes.contains(self.text(spelling)) {
                return spelling;
            }
        }
    }

    fn take(&mut self, name: Name) -> Spelling {
        self.is_taken[name.index()] = true;
        let tree = self.tree;
        self.spell(|naming, text| naming.write(&tree[name], text))
    }

    /// Hashes can collide, so only the interface has them.
    fn if_free(&self, name: Option<Name>) -> Option<Name> {
        name.filter(|name| !self.is_taken[name.index()] && !self.naming.is_hashed())
    }

    /// Names a symbol that stays in sight to the end.
    pub fn global(&mut self, name: Option<Name>) -> Spelling {
        match self.if_free(name) {
            Some(name) => self.take(name),
            None => self.numbered(name.map_or("", |name| &self.tree[name])),
        }
    }

    /// Names a variable that stays in sight until its scope is closed.
    pub fn local(&mut self, id: VariableId) -> Spelling {
        let name = self.tree[id].name;
        self.locals.extend(self.if_free(name));
        let spelling = self.global(name);
        self.variables.insert(id, spelling);
        spelling
    }

    pub fn open_scope(&self) -> usize {
        self.locals.len()
    }

    pub fn close_scope(&mut self, scope: usize) {
        self.locals.drain(scope..).for_each(|name| self.is_taken[name.index()] = false);
    }
}

pub fn is_interface(variable: &Variable) -> bool {
    matches!(variable.storage, Storage::Uniform | Storage::BlockMember | Storage::Input | Storage::Output)
}

/// The map of the interface's names, while it is being made.
struct Listing {
    map: NameMap,
    is_listed: Vec<bool>,
}

impl Listing {
    fn add(&mut self, symbols: &Symbols, name: Name, spelling: Spelling) {
        if !std::mem::replace(&mut self.is_listed[name.index()], true) {
            self.map.add(&symbols.tree[name], symbols.text(spelling));
        }
    }
}

impl Emitter<'_> {
    #[inline]
    pub(super) fn name(&mut self, spelling: Spelling) {
        self.out.push_str(self.symbols.text(spelling));
    }

    /// Names what the engine and the other stage can see, before anything else can take those names.
    pub(super) fn name_interface(&mut self) -> Result<NameMap, Diagnostic> {
        let tree = self.tree;
        let mut listing = Listing { map: NameMap::default(), is_listed: vec![false; tree.names.len()] };
        for block in &tree.blocks {
            self.name_interface_type(Type::Struct(block.members), &mut listing);
        }
        for &id in &tree.globals {
            let Some(name) = tree[id].name.filter(|_| is_interface(&tree[id])) else { continue };
            let spelling = match tree[id].builtin {
                Some(builtin) if self.is_emulated_uniform(builtin) => {
                    self.symbols.verbatim(&self.symbols.naming.map(builtin.name()))
                }
                Some(builtin) => {
                    let spelling = self.symbols.verbatim(self.builtin_variable_name(builtin));
                    self.symbols.variables.insert(id, spelling);
                    continue;
                }
                None => self.symbols.take(name),
            };
            self.symbols.variables.insert(id, spelling);
            listing.add(&self.symbols, name, spelling);
            self.name_interface_type(tree[id].ty, &mut listing);
        }
        if self.symbols.naming.is_hashed() {
            self.check_hashes(&listing.map)?;
        }
        Ok(listing.map)
    }

    fn name_interface_type(&mut self, ty: Type, listing: &mut Listing) {
        let tree = self.tree;
        let Type::Struct(id) = tree.element(ty) else { return };
        if std::mem::replace(&mut self.types.structs[id.index()].is_interface, true) {
            return;
        }
        if let Some(name) = tree[id].name {
            let spelling = self.symbols.take(name);
            self.types.structs[id.index()].spelling = Some(spelling);
            listing.add(&self.symbols, name, spelling);
        }
        for field in &tree[id].fields {
            let spelling = self.symbols.spell(|naming, text| naming.write(&tree[field.name], text));
            listing.add(&self.symbols, field.name, spelling);
            self.name_interface_type(field.ty, listing);
        }
    }

    fn check_hashes(&self, map: &NameMap) -> Result<(), Diagnostic> {
        let fields = self.tree.structs.iter().flat_map(|(_, definition)| &definition.fields);
        let names = map.iter().map(|(name, _)| name).chain(fields.map(|field| &self.tree[field.name]));
        let mut owners = HashMap::new();
        for name in names {
            if let Some(other) = owners.insert(self.symbols.naming.map(name), name).filter(|&other| other != name) {
                let message = format!("the names `{other}` and `{name}` have the same hash");
                return Err(Diagnostic::new(Rule::Untranslatable, Span::default(), message));
            }
        }
        Ok(())
    }
}
