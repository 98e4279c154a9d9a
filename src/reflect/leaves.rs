//! Variables as the GL API lists them: a struct is taken apart, and an array of anything else stays whole.

use super::{Block, Declaration, Std140, Type, std140};
use crate::emit::Naming;
use crate::tree::Precision;
use std::fmt::Write;

/// One answer of `getActiveUniform` or `getActiveAttrib`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Leaf {
    /// Its path, such as `lights[1].color`. That of an array ends in `[0]`.
    pub name: String,
    /// Its type, which is never a struct.
    pub ty: Type,
    /// The length of an array, or else 1.
    pub size: u32,
    /// Its precision, if its type takes one.
    pub precision: Option<Precision>,
    /// Its place, if it is in a block.
    pub layout: Option<Std140>,
}

impl Leaf {
    /// Its name in a translation. Give the naming through [`Naming::for_target`] if the target keeps names.
    pub fn mapped_name(&self, naming: &Naming) -> String {
        naming.map(&self.name)
    }
}

/// The leaves of a variable or a block, in order. Each is made when it is asked for.
#[derive(Clone, Debug)]
pub struct Leaves<'a> {
    levels: Vec<Level<'a>>,
    path: String,
    in_block: bool,
}

/// A struct, or an array of them, that is being taken apart.
#[derive(Clone, Debug)]
struct Level<'a> {
    fields: &'a [Declaration],
    array_size: Option<u32>,
    /// How many fields are done, over all elements.
    done: u64,
    /// The length of the path up to and including the struct's name.
    path: usize,
    row_major: bool,
    start: u64,
    stride: u64,
    next_offset: u64,
}

impl Declaration {
    /// The variable itself or, for a struct, everything in it.
    pub fn leaves(&self) -> Leaves<'_> {
        Leaves::new(std::slice::from_ref(self), "", false)
    }
}

impl Block {
    /// Everything in one element of the block, with its offset.
    pub fn leaves(&self) -> Leaves<'_> {
        Leaves::new(&self.members, if self.instance.is_some() { &self.name } else { "" }, true)
    }
}

impl<'a> Leaves<'a> {
    fn new(fields: &'a [Declaration], owner: &str, in_block: bool) -> Self {
        let path = owner.len();
        let root =
            Level { fields, array_size: None, done: 0, path, row_major: false, start: 0, stride: 0, next_offset: 0 };
        Self { levels: vec![root], path: owner.into(), in_block }
    }
}

impl Iterator for Leaves<'_> {
    type Item = Leaf;

    fn next(&mut self) -> Option<Leaf> {
        loop {
            let level = self.levels.last_mut()?;
            let count = level.fields.len() as u64;
            if level.done == count * u64::from(level.array_size.unwrap_or(1)) {
                self.levels.pop();
                continue;
            }
            let (element, index) = (level.done / count, level.done % count);
            let field = &level.fields[index as usize];
            level.done += 1;
            if index == 0 {
                level.next_offset = level.start.saturating_add(level.stride.saturating_mul(element));
            }
            let layout = std140::place(field, level.row_major, &mut level.next_offset);

            self.path.truncate(level.path);
            if level.array_size.is_some() {
                _ = write!(self.path, "[{element}]");
            }
            self.path.extend([if level.path > 0 { "." } else { "" }, &field.name]);

            let Type::Struct(ty) = &field.ty else {
                return Some(Leaf {
                    name: [self.path.as_str(), if field.array_size.is_some() { "[0]" } else { "" }].concat(),
                    ty: field.ty.clone(),
                    size: field.length(),
                    precision: field.precision,
                    layout: self.in_block.then_some(layout),
                });
            };
            let inner = Level {
                fields: &ty.fields,
                array_size: field.array_size,
                done: 0,
                path: self.path.len(),
                row_major: level.row_major || field.row_major,
                start: layout.offset,
                stride: layout.array_stride,
                next_offset: layout.offset,
            };
            self.levels.push(inner);
        }
    }
}
