//! Whether a predicate can hold: a search for truth values of its symbols that agree about the values they test.

use super::Predicate;
use super::algebra::{Formulas, Kind};
use super::atom::{Constraint, Range};
use foldhash::HashMap;

/// Most predicates hold on the first try. After this many dead ends it pays to look ahead before each choice.
const HASTY_TRIES: usize = 4;
/// One question may take this many steps, so that a hard one leaves some for the others.
const STEPS_FOR_ONE: usize = 200_000;
const LOOKAHEAD_DEPTH: usize = 128;

#[derive(Debug, Default)]
pub struct Solver {
    steps: usize,
    answers: HashMap<(Predicate, bool), Option<bool>>,
    /// For each node, the value that has been assumed.
    assumed: Vec<Option<bool>>,
    /// For each subject, its range and the points that are ruled out.
    subjects: Vec<(Range, Vec<i64>)>,
    trail: Vec<Undo>,
    /// What is still to be assumed.
    waiting: Vec<Predicate>,
    /// The disjunctions that have been assumed.
    open: Vec<Predicate>,
    /// For each node, the value that follows from the assumptions, and when that was worked out.
    implied: Vec<(Option<bool>, usize)>,
    now: usize,
    /// Whether floats are taken to be numbers.
    pub ignores_nan: bool,
}

#[derive(Debug)]
enum Undo {
    Node(usize),
    Subject(usize, Range, usize),
    Open,
}

/// What the assumptions make of a disjunction.
enum Verdict {
    Holds,
    Fails,
    /// With a part that is still to be decided.
    Open(Predicate),
}

impl Solver {
    pub fn new(steps: usize) -> Self {
        Self { steps, ..Self::default() }
    }

    pub fn add_subject(&mut self, range: Range) -> usize {
        self.subjects.push((range, Vec::new()));
        self.subjects.len() - 1
    }

    pub fn spend(&mut self, steps: usize) -> Option<()> {
        let rest = self.steps.checked_sub(steps);
        self.steps = rest.unwrap_or(0);
        rest.map(drop)
    }

    /// `None` if the steps run out.
    pub fn solve(&mut self, formulas: &Formulas, goal: Predicate) -> Option<bool> {
        if let Some(&answer) = self.answers.get(&(goal, self.ignores_nan)) {
            return answer;
        }
        self.assumed.resize(formulas.nodes.len(), None);
        self.implied.resize(formulas.nodes.len(), (None, 0));
        let reserved = self.steps.saturating_sub(STEPS_FOR_ONE);
        self.steps -= reserved;
        let answer = [0, LOOKAHEAD_DEPTH].into_iter().find_map(|lookahead| {
            let answer = self.search(formulas, goal, lookahead);
            self.undo(0);
            answer
        });
        self.steps += reserved;
        self.answers.insert((goal, self.ignores_nan), answer);
        answer
    }

    fn search(&mut self, formulas: &Formulas, goal: Predicate, lookahead: usize) -> Option<bool> {
        // `settled` counts the open disjunctions that already have a true part.
        let (mut next, mut settled, mut dead_ends) = (goal, 0, 0);
        let mut choices = Vec::new();
        loop {
            let mut is_consistent = self.assume(formulas, next)?;
            let mut choice = None;
            self.now += 1;
            let unsettled = settled..self.open.len();
            for at in unsettled {
                if !is_consistent || (choice.is_some() && lookahead == 0) {
                    break;
                }
                match self.judge(formulas, self.open[at], lookahead)? {
                    Verdict::Open(part) => choice = choice.or(Some(part)),
                    Verdict::Holds => settled += usize::from(choice.is_none()),
                    Verdict::Fails => is_consistent = false,
                }
            }
            next = match choice {
                None if is_consistent => return Some(true),
                Some(part) if is_consistent => {
                    choices.push((self.trail.len(), settled, !part));
                    part
                }
                _ => {
                    let Some((trail, earlier, alternative)) = choices.pop() else { return Some(false) };
                    dead_ends += 1;
                    if lookahead == 0 && dead_ends > HASTY_TRIES {
                        return None;
                    }
                    self.undo(trail);
                    settled = earlier;
                    alternative
                }
            };
        }
    }

    fn judge(&mut self, formulas: &Formulas, disjunction: Predicate, lookahead: usize) -> Option<Verdict> {
        let (Kind::And(parts), _) = formulas.nodes[disjunction.node()] else { return Some(Verdict::Holds) };
        let mut open = None;
        for &part in &formulas.parts[parts] {
            self.spend(1)?;
            match self.value(formulas, !part, lookahead) {
                Some(true) => return Some(Verdict::Holds),
                Some(false) => {}
                None => open = open.or(Some(!part)),
            }
        }
        Some(open.map_or(Verdict::Fails, Verdict::Open))
    }

    /// What the assumptions make of a predicate, as far as can be seen `depth` levels down.
    fn value(&mut self, formulas: &Formulas, predicate: Predicate, depth: usize) -> Option<bool> {
        let node = predicate.node();
        let value = match formulas.nodes[node].0 {
            Kind::True | Kind::Recurrence(_) => Some(true),
            _ if depth == 0 || self.assumed[node].is_some() => self.assumed[node],
            _ if self.implied[node].1 == self.now => self.implied[node].0,
            Kind::Symbol(_, constraints) => [true, false].into_iter().find(|&value| {
                let trail = self.trail.len();
                let is_possible = formulas.constraints[constraints].iter().all(|&one| self.narrow(one, !value));
                self.undo(trail);
                !is_possible
            }),
            Kind::And(parts) => {
                self.spend(parts.len())?;
                let mut all = Some(true);
                for &part in &formulas.parts[parts] {
                    all = match self.value(formulas, part, depth - 1) {
                        Some(true) => all,
                        other => other,
                    };
                    if all == Some(false) {
                        break;
                    }
                }
                all
            }
        };
        if depth > 0 {
            self.implied[node] = (value, self.now);
        }
        value.map(|value| value != predicate.is_negated())
    }

    /// Assumes a predicate and all that plainly follows. False if that contradicts an earlier assumption.
    fn assume(&mut self, formulas: &Formulas, predicate: Predicate) -> Option<bool> {
        self.waiting.clear();
        self.waiting.push(predicate);
        while let Some(next) = self.waiting.pop() {
            self.spend(1)?;
            match self.value(formulas, next, 0) {
                Some(true) => continue,
                Some(false) => return Some(false),
                None => self.assumed[next.node()] = Some(!next.is_negated()),
            }
            self.trail.push(Undo::Node(next.node()));
            match formulas.nodes[next.node()].0 {
                Kind::Symbol(_, constraints) => {
                    if !formulas.constraints[constraints].iter().all(|&one| self.narrow(one, !next.is_negated())) {
                        return Some(false);
                    }
                }
                Kind::And(_) if next.is_negated() => {
                    self.open.push(next);
                    self.trail.push(Undo::Open);
                }
                Kind::And(parts) => self.waiting.extend(&formulas.parts[parts]),
                Kind::True | Kind::Recurrence(_) => {}
            }
        }
        Some(true)
    }

    /// Applies the outcome of a test to its subject. False if no value is left.
    fn narrow(&mut self, constraint: Constraint, outcome: bool) -> bool {
        let (range, gaps) = &mut self.subjects[constraint.subject];
        self.trail.push(Undo::Subject(constraint.subject, *range, gaps.len()));
        let gap;
        (*range, gap) = range
            .narrowed(if outcome { constraint.relation } else { constraint.relation.complement() }, constraint.bound);
        gaps.extend(gap);
        if (range.may_be_nan && !self.ignores_nan) || range.high - range.low >= gaps.len() as i64 {
            return true;
        }
        (range.low..=range.high).any(|point| {
            self.steps = self.steps.saturating_sub(gaps.len());
            self.steps == 0 || !gaps.contains(&point)
        })
    }

    fn undo(&mut self, length: usize) {
        for undo in self.trail.drain(length..).rev() {
            match undo {
                Undo::Node(node) => self.assumed[node] = None,
                Undo::Subject(subject, range, gaps) => {
                    self.subjects[subject].0 = range;
                    self.subjects[subject].1.truncate(gaps);
                }
                Undo::Open => _ = self.open.pop(),
            }
        }
    }
}
