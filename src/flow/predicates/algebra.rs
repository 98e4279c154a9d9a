//! Predicates, interned and simplified as they are made. `a || b` is kept as `!(!a && !b)`.

use super::atom::{Atom, Constraint, Range, Relation, Subject, ordinal};
use super::solver::Solver;
use crate::arena::{Arena, Id, List};
use crate::ssa::{BlockId, Ssa};
use crate::tree::ScalarType;
use foldhash::HashMap;
use std::hash::BuildHasher;

/// A longer conjunction is nested and not copied, so that a chain of early exits takes linear space.
const MAX_FLAT: usize = 12;
/// How many rewrites may follow from one.
const EFFORT: u8 = 4;
/// Anything deeper is forgotten whole.
const MAX_DEPTH: usize = 128;

/// A condition on a shader's inputs. Those that simplify to the same formula are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Predicate(u32);

impl Predicate {
    /// Always.
    pub const TRUE: Self = Self(0);
    /// Never.
    pub const FALSE: Self = Self(1);

    pub(super) fn node(self) -> usize {
        self.0 as usize >> 1
    }

    pub(crate) fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    pub(crate) fn negated_if(self, condition: bool) -> Self {
        Self(self.0 ^ u32::from(condition))
    }
}

impl std::ops::Not for Predicate {
    type Output = Self;

    fn not(self) -> Self {
        self.negated_if(true)
    }
}

/// A predicate, apart from any negation.
#[derive(Clone, Copy, Debug)]
pub enum Kind {
    True,
    Symbol(Atom, List<Constraint>),
    And(List<Predicate>),
    /// Every earlier trip of the loop with this header took its back edge. That holds wherever it is asked.
    Recurrence(BlockId),
}

/// Where a predicate keeps its value.
#[derive(Clone, Copy, Debug)]
pub struct Scope {
    /// The last block that computes something that it depends on.
    pub newest: BlockId,
    pub is_uniform: bool,
}

impl Scope {
    pub const EVERYWHERE: Self = Self { newest: Ssa::ENTRY, is_uniform: true };

    pub fn and(self, other: Self) -> Self {
        Self { newest: self.newest.max(other.newest), is_uniform: self.is_uniform && other.is_uniform }
    }
}

#[derive(Debug)]
pub struct Formulas {
    pub nodes: Vec<(Kind, Scope)>,
    pub parts: Arena<Predicate>,
    pub constraints: Arena<Constraint>,
}

#[derive(Debug)]
pub struct Algebra {
    pub(crate) formulas: Formulas,
    /// By the hash of their parts. Of two that collide, the later is merely not shared.
    conjunctions: HashMap<u64, Predicate>,
    symbols: HashMap<Atom, Predicate>,
    subjects: HashMap<Subject, usize>,
    pub(super) solver: Solver,
    /// Kept for their capacity.
    buffers: Vec<Vec<Predicate>>,
    pub(crate) gave_up: bool,
}

impl Algebra {
    pub fn new(steps: usize) -> Self {
        Self {
            formulas: Formulas {
                nodes: vec![(Kind::True, Scope::EVERYWHERE)],
                parts: Arena::default(),
                constraints: Arena::default(),
            },
            conjunctions: HashMap::default(),
            symbols: HashMap::default(),
            subjects: HashMap::default(),
            solver: Solver::new(steps),
            buffers: Vec::new(),
            gave_up: false,
        }
    }

    pub fn kind(&self, predicate: Predicate) -> Kind {
        self.formulas.nodes[predicate.node()].0
    }

    fn add(&mut self, kind: Kind, scope: Scope) -> Predicate {
        self.formulas.nodes.push((kind, scope));
        Predicate(2 * (self.formulas.nodes.len() as u32 - 1))
    }

    pub fn recurrence(&mut self, header: BlockId) -> Predicate {
        self.add(Kind::Recurrence(header), Scope::EVERYWHERE)
    }

    /// `ty` is the type of what the atom tests.
    pub fn symbol(&mut self, atom: Atom, ty: ScalarType, scope: Scope) -> Predicate {
        if let Some(&symbol) = self.symbols.get(&atom) {
            return symbol;
        }
        let first = self.formulas.constraints.next_id();
        if let Atom::Compare(value, relation, term, precision) = atom {
            let subject = |term| Subject(value, term, precision);
            let known = term.known().filter(|known| known.error.is_finite());
            known.inspect(|known| self.constrain(subject(None), ty, relation, known.bounds().map(ordinal)));
            // However a threshold is rounded, it is the same in two tests.
            if known.is_none_or(|known| known.error > 0.0) {
                self.constrain(subject(Some(term)), ty, relation, [0, 0]);
            }
        }
        let symbol = self.add(Kind::Symbol(atom, self.formulas.constraints.since(first)), scope);
        self.symbols.insert(atom, symbol);
        symbol
    }

    fn constrain(&mut self, subject: Subject, ty: ScalarType, relation: Relation, bound: [i64; 2]) {
        let subject =
            *self.subjects.entry(subject).or_insert_with(|| self.solver.add_subject(Range::whole(subject, ty)));
        self.formulas.constraints.push(Constraint { subject, relation, bound });
    }

    #[inline]
    pub fn and(&mut self, a: Predicate, b: Predicate) -> Predicate {
        match (a.min(b), a.max(b)) {
            (Predicate::TRUE, other) => other,
            (Predicate::FALSE, _) => Predicate::FALSE,
            _ if a == b => a,
            _ => self.all(&[a, b]),
        }
    }

    #[inline]
    pub fn or(&mut self, a: Predicate, b: Predicate) -> Predicate {
        !self.and(!a, !b)
    }

    pub fn all(&mut self, predicates: &[Predicate]) -> Predicate {
        self.conjoin(predicates, EFFORT)
    }

    pub fn any(&mut self, predicates: &[Predicate]) -> Predicate {
        !self.all(&predicates.iter().map(|&predicate| !predicate).collect::<Vec<_>>())
    }

    /// The parts of a short conjunction. Anything else is its own only part.
    fn conjuncts<'a>(&'a self, predicate: &'a Predicate) -> &'a [Predicate] {
        match self.kind(*predicate) {
            Kind::And(parts) if !predicate.is_negated() && parts.len() <= MAX_FLAT => &self.formulas.parts[parts],
            _ => std::slice::from_ref(predicate),
        }
    }

    fn conjoin(&mut self, predicates: &[Predicate], effort: u8) -> Predicate {
        let mut parts = self.buffers.pop().unwrap_or_default();
        let conjunction = self.conjoin_in(&mut parts, predicates, effort);
        parts.clear();
        self.buffers.push(parts);
        conjunction
    }

    fn conjoin_in(&mut self, parts: &mut Vec<Predicate>, predicates: &[Predicate], effort: u8) -> Predicate {
        parts.extend(
            predicates.iter().flat_map(|predicate| self.conjuncts(predicate)).filter(|&&part| part != Predicate::TRUE),
        );
        parts.sort_unstable();
        parts.dedup();
        match parts[..] {
            [] => return Predicate::TRUE,
            [only @ Predicate::FALSE, ..] | [only] => return only,
            _ if parts.windows(2).any(|pair| pair[0] == !pair[1]) => return Predicate::FALSE,
            _ => {}
        }
        let is_worthwhile = effort > 0 && parts.len() <= 2 * MAX_FLAT;
        let simpler = is_worthwhile.then(|| self.absorb(parts, effort - 1).or_else(|| self.factor(parts, effort - 1)));
        simpler.flatten().unwrap_or_else(|| self.intern(parts))
    }

    /// `a && (a || b)` is `a`, and `a && (!a || b)` is `a && b`.
    fn absorb(&mut self, parts: &mut [Predicate], effort: u8) -> Option<Predicate> {
        let holds = |predicate: Predicate| parts.binary_search(&predicate).is_ok();
        let (at, rest) = parts.iter().enumerate().find_map(|(at, &part)| {
            let opposite = !part;
            let inner = Some(self.conjuncts(&opposite)).filter(|inner| inner.len() > 1)?;
            let rest =
                inner.iter().filter(|&&one| !holds(one)).map(|&one| if holds(!one) { Predicate::FALSE } else { one });
            inner.iter().any(|&one| holds(one) || holds(!one)).then(|| (at, rest.collect::<Vec<_>>()))
        })?;
        parts[at] = !self.conjoin(&rest, effort);
        Some(self.conjoin(parts, effort))
    }

    /// `(c || a) && (c || b)` is `c || (a && b)`.
    fn factor(&mut self, parts: &[Predicate], effort: u8) -> Option<Predicate> {
        let first = !parts[0];
        let is_common = |one: &Predicate| parts[1..].iter().all(|&part| self.conjuncts(&!part).contains(one));
        let mut common: Vec<_> = self.conjuncts(&first).iter().copied().filter(is_common).collect();
        if common.is_empty() {
            return None;
        }
        let rests: Vec<_> = parts.iter().map(|&part| !self.without(!part, &common)).collect();
        common.push(!self.conjoin(&rests, effort));
        Some(!self.conjoin(&common, effort))
    }

    fn without(&mut self, predicate: Predicate, removed: &[Predicate]) -> Predicate {
        let rest: Vec<_> = self.conjuncts(&predicate).iter().copied().filter(|part| !removed.contains(part)).collect();
        self.conjoin(&rest, 0)
    }

    fn intern(&mut self, parts: &[Predicate]) -> Predicate {
        let hash = self.conjunctions.hasher().hash_one(parts);
        let is_same =
            |known: &&Predicate| matches!(self.kind(**known), Kind::And(list) if self.formulas.parts[list] == *parts);
        if let Some(&known) = self.conjunctions.get(&hash).filter(is_same) {
            return known;
        }
        let scope = parts.iter().fold(Scope::EVERYWHERE, |scope, part| scope.and(self.formulas.nodes[part.node()].1));
        let parts = self.formulas.parts.extend(parts.iter().copied());
        let conjunction = self.add(Kind::And(parts), scope);
        self.conjunctions.insert(hash, conjunction);
        conjunction
    }

    /// A simpler predicate that agrees with this one wherever `known` holds.
    pub fn given(&mut self, predicate: Predicate, known: Predicate) -> Predicate {
        match known {
            Predicate::TRUE => predicate,
            _ if known == predicate => Predicate::TRUE,
            _ => self.without(predicate, &[self.conjuncts(&known), &[known]].concat()),
        }
    }

    /// A predicate that follows from this one, whatever becomes of the symbols whose scope is not kept.
    pub fn forget(&mut self, predicate: Predicate, keep: impl Fn(Scope) -> bool) -> Predicate {
        self.weaken(predicate, &keep, &mut HashMap::default(), MAX_DEPTH)
    }

    fn weaken(
        &mut self,
        predicate: Predicate,
        keep: &impl Fn(Scope) -> bool,
        done: &mut HashMap<Predicate, Predicate>,
        depth: usize,
    ) -> Predicate {
        let parts = match self.formulas.nodes[predicate.node()] {
            (_, scope) if keep(scope) => return predicate,
            (Kind::And(parts), _) => parts,
            _ => return Predicate::TRUE,
        };
        if let Some(&weaker) = done.get(&predicate) {
            return weaker;
        }
        if depth == 0 || !self.spend(parts.len()) {
            self.gave_up = true;
            return Predicate::TRUE;
        }
        let negate = predicate.is_negated();
        let weaken = |part: Id<Predicate>| {
            self.weaken(self.formulas.parts[part].negated_if(negate), keep, done, depth - 1).negated_if(negate)
        };
        let parts: Vec<_> = parts.ids().map(weaken).collect();
        let weaker = self.all(&parts).negated_if(negate);
        done.insert(predicate, weaker);
        weaker
    }

    /// Takes steps from the budget, if it has them.
    pub fn spend(&mut self, steps: usize) -> bool {
        self.solver.spend(steps).is_some()
    }

    /// Whether some input makes a predicate true, or `None` if the budget does not stretch to the answer.
    #[inline]
    pub fn decide(&mut self, predicate: Predicate) -> Option<bool> {
        if predicate.node() == 0 {
            return Some(predicate == Predicate::TRUE);
        }
        let answer = self.solver.solve(&self.formulas, predicate);
        self.gave_up |= answer.is_none();
        answer
    }

    #[inline]
    pub fn can_hold(&mut self, predicate: Predicate) -> bool {
        self.decide(predicate).unwrap_or(true)
    }

    pub fn can_both_hold(&mut self, a: Predicate, b: Predicate) -> bool {
        let both = self.and(a, b);
        self.can_hold(both)
    }
}
