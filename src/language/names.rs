//! The interner. Everything after the lexer knows a name by its number and never hashes a string.
//!
//! The language's own words have fixed numbers, in a table that is built at compile time.

use super::keyword::{Meaning, WORD_COUNT, WORDS};
use super::{Builtin, BuiltinVariable, same_text};
use crate::options::{Extension, Version};
use std::hash::{BuildHasher, RandomState};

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
    text: String,
    entries: Vec<Entry>,
    /// An open-addressed hash table of indices into `entries`, at most half full.
    slots: Vec<u32>,
    seed: u64,
}

#[derive(Clone, Copy, Debug)]
struct Entry {
    /// The first eight bytes, which settle most comparisons.
    head: u64,
    start: u32,
    length: u32,
}

const VACANT: u32 = u32::MAX;
const FIRST_SEED: u64 = 0x9e37_79b9_7f4a_7c15;
const FIRST_SLOTS: usize = 2048;
/// Longer probes mean that the names were chosen to collide.
const LONGEST_PROBE: usize = 128;

impl Names {
    pub(crate) fn new() -> Self {
        let mut entries = Vec::with_capacity(FIRST_SLOTS / 2);
        entries.extend_from_slice(&FIXED_TABLE.entries);
        let mut text = String::with_capacity(2 * FIXED_TEXT.len());
        text.push_str(FIXED_TEXT);
        Self { text, entries, slots: FIXED_TABLE.slots.to_vec(), seed: FIRST_SEED }
    }

    /// The text of a name.
    pub fn text(&self, name: Name) -> &str {
        let Entry { start, length, .. } = self.entries[name.index()];
        &self.text[start as usize..(start + length) as usize]
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = Name> + use<> {
        (0..self.entries.len() as u32).map(Name)
    }

    pub(crate) fn intern(&mut self, text: &str) -> Name {
        self.intern_part(text, 0..text.len())
    }

    /// Seeing the text after the name lets its head be read in one load.
    #[inline(always)]
    pub(crate) fn intern_part(&mut self, text: &str, range: std::ops::Range<usize>) -> Name {
        let rest = &text.as_bytes()[range.start..];
        let (bytes, head) = (&rest[..range.len()], head(rest, range.len()));
        let first = hash(self.seed, head, bytes);
        let mut probe = first;
        loop {
            let slot = probe & (self.slots.len() - 1);
            let name = self.slots[slot];
            let Some(entry) = self.entries.get(name as usize) else {
                return self.insert(slot, head, &text[range], probe - first);
            };
            if entry.head == head && entry.length as usize == bytes.len() && self.has_tail(entry, bytes) {
                return Name(name);
            }
            probe += 1;
        }
    }

    /// Whether a name of the same length and head goes on as `bytes` do. Most end within a second word.
    #[inline(always)]
    fn has_tail(&self, entry: &Entry, bytes: &[u8]) -> bool {
        let own = || &self.text.as_bytes()[entry.start as usize..][..bytes.len()];
        match bytes.len() {
            ..=8 => true,
            9..=16 => own().last_chunk::<8>() == bytes.last_chunk(),
            _ => own() == bytes,
        }
    }

    #[inline(never)]
    fn insert(&mut self, slot: usize, head: u64, text: &str, probes: usize) -> Name {
        let name = Name(self.entries.len() as u32);
        self.slots[slot] = name.0;
        self.entries.push(Entry { head, start: self.text.len() as u32, length: text.len() as u32 });
        self.text.push_str(text);
        if probes > LONGEST_PROBE {
            self.seed = RandomState::new().hash_one(name) | 1;
            self.rehash(self.slots.len());
        }
        if 2 * self.entries.len() > self.slots.len() {
            self.rehash(4 * self.slots.len());
        }
        name
    }

    fn rehash(&mut self, size: usize) {
        let mut slots = vec![VACANT; size];
        for name in self.iter() {
            place(&mut slots, hash(self.seed, self.entries[name.index()].head, self.text(name).as_bytes()), name.0);
        }
        self.slots = slots;
    }
}

#[inline]
const fn head(rest: &[u8], length: usize) -> u64 {
    if let Some(chunk) = rest.first_chunk() {
        return if length < 8 {
            u64::from_le_bytes(*chunk) & ((1 << (8 * length)) - 1)
        } else {
            u64::from_le_bytes(*chunk)
        };
    }
    let (mut word, mut at) = (0, 0);
    while at < length {
        word |= (rest[at] as u64) << (8 * at);
        at += 1;
    }
    word
}

#[inline]
const fn hash(seed: u64, head: u64, mut bytes: &[u8]) -> usize {
    const fn mix(word: u64, seed: u64) -> u64 {
        let product = word as u128 * seed as u128;
        (product >> 64) as u64 ^ product as u64
    }
    let mut state = mix(head, seed);
    while bytes.len() > 8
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
    text: [u8; 4608],
    length: usize,
    entries: [Entry; FIXED],
    slots: [u32; FIRST_SLOTS],
}

static FIXED_TABLE: FixedTable = {
    let entries = [Entry { head: 0, start: 0, length: 0 }; FIXED];
    let mut table = FixedTable { text: [0; 4608], length: 0, entries, slots: [VACANT; FIRST_SLOTS] };
    let mut index = 0;
    while index < FIXED {
        let bytes = fixed_text(index).as_bytes();
        let head = head(bytes, bytes.len());
        table.entries[index] = Entry { head, start: table.length as u32, length: bytes.len() as u32 };
        place(&mut table.slots, hash(FIRST_SEED, head, bytes), index as u32);
        table.text.split_at_mut(table.length).1.split_at_mut(bytes.len()).0.copy_from_slice(bytes);
        table.length += bytes.len();
        index += 1;
    }
    table
};

static FIXED_TEXT: &str = match str::from_utf8(FIXED_TABLE.text.split_at(FIXED_TABLE.length).0) {
    Ok(text) => text,
    Err(_) => panic!("keywords are ASCII"),
};
