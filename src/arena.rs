//! Flat storage with typed four-byte handles. Trees made of these are cheap to build and to drop, at any depth.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

const LONG_LIST: usize = 4096;
const TOP_BIT: u32 = 1 << 31;

/// The handle of one `T` in an [`Arena`]. Handles are ordered by age.
// It holds the index with the top bit set, so that an `Option` of it takes no more room.
pub struct Id<T>(NonZeroU32, PhantomData<fn() -> T>);

/// The handle of a run of `T` in an [`Arena`].
pub struct List<T> {
    start: Id<T>,
    end: Id<T>,
}

/// A vector that only grows, indexed by [`Id`] and [`List`].
#[derive(Clone, Debug)]
pub struct Arena<T>(Vec<T>);

impl<T> Arena<T> {
    pub(crate) fn with_capacity(capacity: usize) -> Self {
        Self(Vec::with_capacity(capacity))
    }

    /// Adds an item.
    #[inline]
    pub fn push(&mut self, item: T) -> Id<T> {
        let id = self.next_id();
        self.0.push(item);
        id
    }

    /// Adds a run of items.
    #[inline]
    pub fn extend(&mut self, items: impl IntoIterator<Item = T>) -> List<T> {
        let start = self.next_id();
        self.0.extend(items);
        self.since(start)
    }

    /// Moves the end of a stack, from `start` on, into the arena.
    #[inline]
    pub(crate) fn take_from(&mut self, stack: &mut Vec<T>, start: usize) -> List<T>
    where
        T: Copy,
    {
        if stack.len() - start > LONG_LIST {
            return self.take_in_parts(stack, start);
        }
        let list = self.extend(stack[start..].iter().copied());
        stack.truncate(start);
        list
    }

    /// The stack gives its memory back as it goes, so that a long list is never held twice.
    #[cold]
    fn take_in_parts(&mut self, stack: &mut Vec<T>, start: usize) -> List<T> {
        let (first, part) = (self.next_id(), stack.len().div_ceil(8));
        stack[start..].reverse();
        while stack.len() > start {
            self.0.extend(stack.drain(stack.len().saturating_sub(part).max(start)..).rev());
            stack.shrink_to_fit();
        }
        self.since(first)
    }

    /// The handle that the next item will get.
    pub fn next_id(&self) -> Id<T> {
        Id::new(self.0.len())
    }

    /// The item `start` and all that came after it.
    pub fn since(&self, start: Id<T>) -> List<T> {
        List { start, end: self.next_id() }
    }

    /// Every handle, oldest first.
    pub fn ids(&self) -> impl DoubleEndedIterator<Item = Id<T>> + ExactSizeIterator + use<T> {
        self.since(Id::new(0)).ids()
    }

    /// Every item with its handle, oldest first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = (Id<T>, &T)> {
        self.ids().zip(&self.0)
    }

    /// The number of items.
    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Whether there are no items.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

impl<T> Id<T> {
    pub(crate) const fn new(index: usize) -> Self {
        Self(NonZeroU32::new(index as u32 | TOP_BIT).expect("a bit is set"), PhantomData)
    }

    /// The position in the arena, for side tables.
    pub const fn index(self) -> usize {
        (self.0.get() ^ TOP_BIT) as usize
    }
}

impl<T> List<T> {
    /// The list without items.
    pub const EMPTY: Self = Self { start: Id::new(0), end: Id::new(0) };

    /// The list of one item.
    pub fn of(id: Id<T>) -> Self {
        Self { start: id, end: Id::new(id.index() + 1) }
    }

    /// The handle of each item.
    pub fn ids(self) -> impl DoubleEndedIterator<Item = Id<T>> + ExactSizeIterator {
        (self.start.index()..self.end.index()).map(Id::new)
    }

    /// The number of items.
    pub fn len(self) -> usize {
        self.end.index() - self.start.index()
    }

    /// Whether there are no items.
    pub fn is_empty(self) -> bool {
        self.start == self.end
    }

    pub(crate) fn start(self) -> Id<T> {
        self.start
    }

    pub(crate) fn slice(self, offset: usize, length: usize) -> Self {
        let start = self.start.index() + offset;
        Self { start: Id::new(start), end: Id::new(start + length) }
    }
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Index<Id<T>> for Arena<T> {
    type Output = T;

    fn index(&self, id: Id<T>) -> &T {
        &self.0[id.index()]
    }
}

impl<T> IndexMut<Id<T>> for Arena<T> {
    fn index_mut(&mut self, id: Id<T>) -> &mut T {
        &mut self.0[id.index()]
    }
}

impl<T> Index<List<T>> for Arena<T> {
    type Output = [T];

    fn index(&self, list: List<T>) -> &[T] {
        &self.0[list.start.index()..list.end.index()]
    }
}

// Deriving these would demand the same traits of `T`.
macro_rules! handle_traits {
    ($handle:ident, |$this:ident| $key:expr) => {
        impl<T> $handle<T> {
            fn key(self) -> impl Ord + Hash + fmt::Debug {
                let $this = self;
                $key
            }
        }
        impl<T> Copy for $handle<T> {}
        impl<T> Clone for $handle<T> {
            fn clone(&self) -> Self {
                *self
            }
        }
        impl<T> Eq for $handle<T> {}
        impl<T> PartialEq for $handle<T> {
            fn eq(&self, other: &Self) -> bool {
                self.key() == other.key()
            }
        }
        impl<T> Ord for $handle<T> {
            fn cmp(&self, other: &Self) -> std::cmp::Ordering {
                self.key().cmp(&other.key())
            }
        }
        impl<T> PartialOrd for $handle<T> {
            fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
                Some(self.cmp(other))
            }
        }
        impl<T> Hash for $handle<T> {
            fn hash<H: Hasher>(&self, hasher: &mut H) {
                self.key().hash(hasher);
            }
        }
        impl<T> fmt::Debug for $handle<T> {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                self.key().fmt(f)
            }
        }
    };
}
handle_traits!(Id, |id| id.index());
handle_traits!(List, |list| (list.start.index(), list.end.index()));

impl<T> From<Vec<T>> for Arena<T> {
    fn from(items: Vec<T>) -> Self {
        Self(items)
    }
}

/// The number of tokens to make room for. Small shaders come in few sizes, so that one reuses the blocks of the last.
pub(crate) fn room_for(tokens: usize) -> usize {
    tokens.clamp(256, 4096).next_power_of_two().max(tokens)
}

/// Frees a vector. After a large block is freed whole, glibc grows others by copying and keeps the old copies.
pub(crate) fn release<T>(mut items: Vec<T>) {
    if items.len() > LONG_LIST {
        items.clear();
        items.shrink_to(1);
        std::hint::black_box(items);
    }
}

/// Items sorted into numbered groups, in linear time. Each group keeps the order in which its items came.
#[derive(Clone, Debug, Default)]
pub(crate) struct Groups<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Groups<T> {
    pub fn new(groups: usize, pairs: impl Iterator<Item = (usize, T)> + Clone) -> Self {
        let mut starts = vec![0; groups + 2];
        pairs.clone().for_each(|(group, _)| starts[group + 2] += 1);
        for index in 2..starts.len() {
            starts[index] += starts[index - 1];
        }
        let mut items = pairs.clone().next().map_or(Vec::new(), |(_, any)| vec![any; starts[groups + 1] as usize]);
        pairs.for_each(|(group, item)| {
            items[starts[group + 1] as usize] = item;
            starts[group + 1] += 1;
        });
        Self { starts, items }
    }

    pub fn get(&self, group: usize) -> &[T] {
        &self.items[self.starts[group] as usize..self.starts[group + 1] as usize]
    }
}

/// Lets a struct of arenas be indexed by any of their handles. Add `index_mut` to a line to allow writing.
macro_rules! index_by_handle {
    ($owner:ty: $($arena:ident[$handle:ty] -> $item:ty $(, $mutable:ident)?;)*) => {$(
        impl std::ops::Index<$handle> for $owner {
            type Output = $item;

            #[inline]
            fn index(&self, handle: $handle) -> &$item {
                &self.$arena[handle]
            }
        }
        $(impl std::ops::IndexMut<$handle> for $owner {
            fn $mutable(&mut self, handle: $handle) -> &mut $item {
                &mut self.$arena[handle]
            }
        })?
    )*};
}
pub(crate) use index_by_handle;
