//! The interner. Everything after the lexer knows a name by its number and never hashes a string.
//!
//! The language's own words have fixed numbers, in a table that is built at compile time.

use super::keyword::{Meaning, WORD_COUNT, WORDS};
use super::{Builtin, BuiltinVariable, same_text};
use crate::options::{Extension, Version};
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

/// An interned identifier. [`Names`] has its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Name(pub(crate) u32);

const OTHER_WORDS: &[&str] = &[
    "main",
    "defined",
    "__LINE__",
    "__FILE__",
    "__VERSION__",
    "GL_ES",
    "GL_FRAGMENT_PRECISION_HIGH",
    "gl_DepthRangeParameters",
    "near",
    "far",
    "diff",
];

const FIRST_FUNCTION: usize = WORD_COUNT;
const FIRST_VARIABLE: usize = FIRST_FUNCTION + Builtin::COUNT;
const FIRST_EXTENSION: usize = FIRST_VARIABLE + BuiltinVariable::ALL.len();
const FIRST_OTHER: usize = FIRST_EXTENSION + Extension::ALL.len();
const FIXED: usize = FIRST_OTHER + OTHER_WORDS.len();

const fn fixed_text(index: usize) -> &'static str {
    match index {
        ..FIRST_FUNCTION => WORDS[index].text,
        FIRST_FUNCTION..FIRST_VARIABLE => Builtin::at(index - FIRST_FUNCTION).name(),
        FIRST_VARIABLE..FIRST_EXTENSION => BuiltinVariable::ALL[index - FIRST_VARIABLE].name(),
        FIRST_EXTENSION..FIRST_OTHER => Extension::ALL[index - FIRST_EXTENSION].glsl_name(),
        _ => OTHER_WORDS[index - FIRST_OTHER],
    }
}

impl Name {
    pub(crate) const MAIN: Self = Self::fixed("main");

    /// The number of one of the language's own words. Use it in a constant: it searches.
    pub(crate) const fn fixed(text: &str) -> Self {
        let mut index = 0;
        while !same_text(fixed_text(index), text) {
            index += 1;
        }
        Self(index as u32)
    }

    pub(crate) fn of_extension(extension: Extension) -> Self {
        Self((FIRST_EXTENSION + extension as usize) as u32)
    }

    pub(crate) fn of_variable(variable: BuiltinVariable) -> Self {
        Self((FIRST_VARIABLE + variable as usize) as u32)
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn meaning(self, version: Version) -> Meaning {
        WORDS.get(self.index()).map_or(Meaning::Name, |word| word.meaning[version as usize])
    }

    pub(crate) fn builtin(self) -> Option<Builtin> {
        (FIRST_FUNCTION..FIRST_VARIABLE).contains(&self.index()).then(|| Builtin::at(self.index() - FIRST_FUNCTION))
    }

    pub(crate) fn builtin_variable(self) -> Option<BuiltinVariable> {
        BuiltinVariable::ALL.get(self.index().wrapping_sub(FIRST_VARIABLE)).copied()
    }
}

/// The text of every [`Name`] in one shader.
#[derive(Clone, Debug)]
pub struct Names {
    /// The names that are not fixed.
    text: String,
    /// Where each of those starts in `text`, and where the last one ends.
    bounds: Vec<u32>,
    heads: Vec<Head>,
    /// An open-addressed hash table of names, at most half full.
    slots: Vec<u32>,
    seed: u64,
}

/// The first sixteen bytes of a name, padded with zeros. For a shorter name, that is all of it.
type Head = u128;

const VACANT: u32 = u32::MAX;
const FIRST_SEED: u64 = 0x9e37_79b9_7f4a_7c15;
const FIRST_SLOTS: usize = 2048;
/// Longer probes mean that the names were chosen to collide.
const LONGEST_PROBE: usize = 128;

impl Names {
    pub(crate) fn new() -> Self {
        let (mut heads, mut bounds) = (Vec::with_capacity(FIXED + 160), Vec::with_capacity(160));
        heads.extend_from_slice(&FIXED_TABLE.heads);
        bounds.push(0);
        Self { text: String::with_capacity(1024), bounds, heads, slots: FIXED_TABLE.slots.to_vec(), seed: FIRST_SEED }
    }

    /// The text of a name.
    #[inline]
    pub fn text(&self, name: Name) -> &str {
        match name.index().checked_sub(FIXED) {
            Some(index) => &self.text[self.bounds[index] as usize..self.bounds[index + 1] as usize],
            None => fixed_text(name.index()),
        }
    }

    /// Tests the first sixteen bytes at once, and is true of a name that may have more.
    #[inline]
    pub(crate) fn may_have_underscore(&self, name: Name) -> bool {
        const ONES: Head = Head::MAX / 255;
        let head = self.heads[name.index()];
        let differences = head ^ (ONES * b'_' as Head);
        // In ASCII, only a byte without any difference borrows.
        differences.wrapping_sub(ONES) & (ONES << 7) | head >> 120 != 0
    }

    pub(crate) fn len(&self) -> usize {
        self.heads.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Name> + use<> {
        (0..self.len() as u32).map(Name)
    }

    pub(crate) fn intern(&mut self, text: &str) -> Name {
        self.intern_part(text, 0..text.len())
    }

    /// Seeing the text after the name lets its head be read in one load.
    #[inline(always)]
    pub(crate) fn intern_part(&mut self, text: &str, Range { start, end }: Range<usize>) -> Name {
        let Some(head) = short_head(text.as_bytes().split_at(start).1, end - start) else {
            return self.intern_any(text, start..end);
        };
        let home = hash(self.seed, head, &[]);
        let name = self.slots[home & (self.slots.len() - 1)];
        if self.heads.get(name as usize) == Some(&head) {
            Name(name)
        } else {
            self.intern_short(head, home, text, start..end)
        }
    }

    #[inline(never)]
    fn intern_short(&mut self, head: Head, home: usize, text: &str, range: Range<usize>) -> Name {
        self.search(
            head,
            home,
            |_, _| true,
            |own| match text.get(range.start..range.start + 16) {
                // A copy of a fixed length needs no call.
                Some(padded) => {
                    let end = own.len() + range.len();
                    own.push_str(padded);
                    own.truncate(end);
                }
                None => own.push_str(&text[range]),
            },
        )
    }

    #[inline(never)]
    fn intern_any(&mut self, text: &str, range: Range<usize>) -> Name {
        let (head, text) = (head(&text.as_bytes()[range.start..], range.len()), &text[range]);
        let home = hash(self.seed, head, text.as_bytes());
        self.search(head, home, |names, name| names.text(name) == text, |own| own.push_str(text))
    }

    /// Leaves the name in its home slot. Most of the names that it pushes aside are never used.
    #[inline(always)]
    fn search(
        &mut self,
        head: Head,
        home: usize,
        is_whole: impl Fn(&Self, Name) -> bool,
        spell: impl FnOnce(&mut String),
    ) -> Name {
        let (mask, mut probe) = (self.slots.len() - 1, home);
        let name = loop {
            let name = Name(self.slots[probe & mask]);
            if name.0 == VACANT {
                break self.add(head, spell);
            }
            if self.heads[name.index()] == head && is_whole(self, name) {
                break name;
            }
            probe += 1;
        };
        self.slots[probe & mask] = self.slots[home & mask];
        self.slots[home & mask] = name.0;
        if probe - home > LONGEST_PROBE {
            self.seed = RandomState::new().hash_one(name) | 1;
            self.rehash(self.slots.len());
        }
        if 2 * self.len() > self.slots.len() {
            self.rehash(2 * self.slots.len());
        }
        name
    }

    #[inline(always)]
    fn add(&mut self, head: Head, spell: impl FnOnce(&mut String)) -> Name {
        self.heads.push(head);
        spell(&mut self.text);
        self.bounds.push(self.text.len() as u32);
        Name(self.len() as u32 - 1)
    }

    #[cold]
    fn rehash(&mut self, size: usize) {
        let mut slots = vec![VACANT; size];
        for name in self.iter() {
            place(&mut slots, hash(self.seed, self.heads[name.index()], self.text(name).as_bytes()), name.0);
        }
        self.slots = slots;
    }
}

/// The head of a short name that starts a longer text.
#[inline(always)]
const fn short_head(rest: &[u8], length: usize) -> Option<Head> {
    const MASKS: [Head; 16] = {
        let (mut masks, mut length) = ([0; 16], 0);
        while length < 16 {
            masks[length] = (1 << (8 * length)) - 1;
            length += 1;
        }
        masks
    };
    match rest.first_chunk() {
        Some(chunk) if length < 16 => Some(Head::from_le_bytes(*chunk) & MASKS[length]),
        _ => None,
    }
}

#[inline]
const fn head(rest: &[u8], length: usize) -> Head {
    match (short_head(rest, length), rest.first_chunk()) {
        (Some(head), _) => head,
        (None, Some(chunk)) => Head::from_le_bytes(*chunk),
        (None, None) => {
            let mut padded = [0; 16];
            padded.split_at_mut(length).0.copy_from_slice(rest.split_at(length).0);
            Head::from_le_bytes(padded)
        }
    }
}

/// A name that fits in its head needs no `bytes`.
#[inline(always)]
const fn hash(seed: u64, head: Head, mut bytes: &[u8]) -> usize {
    const fn mix(a: u64, b: u64) -> u64 {
        let product = a as u128 * b as u128;
        (product >> 64) as u64 ^ product as u64
    }
    let mut state = mix(head as u64 ^ seed.rotate_left(32), (head >> 64) as u64 ^ seed);
    while bytes.len() > size_of::<Head>()
        && let Some((before, chunk)) = bytes.split_last_chunk()
    {
        state = mix(state ^ u64::from_le_bytes(*chunk), seed);
        bytes = before;
    }
    (state >> 33) as usize
}

const fn place(slots: &mut [u32], mut probe: usize, index: u32) {
    while slots[probe % slots.len()] != VACANT {
        probe += 1;
    }
    slots[probe % slots.len()] = index;
}

struct FixedTable {
    heads: [Head; FIXED],
    slots: [u32; FIRST_SLOTS],
}

static FIXED_TABLE: FixedTable = {
    let (mut table, mut index) = (FixedTable { heads: [0; FIXED], slots: [VACANT; FIRST_SLOTS] }, 0);
    while index < FIXED {
        let bytes = fixed_text(index).as_bytes();
        table.heads[index] = head(bytes, bytes.len());
        place(&mut table.slots, hash(FIRST_SEED, table.heads[index], bytes), index as u32);
        index += 1;
    }
    table
};
