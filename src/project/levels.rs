//! What becomes of a warning. An error is always reported.

use crate::Rule;
use crate::diagnostic::suggest::did_you_mean;
use crate::lint::{self, Lint};
use std::collections::BTreeMap;
use std::str::FromStr;

/// What to do with the warnings of a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    /// Drop them.
    Allow,
    /// Report them.
    Warn,
    /// Report them as errors.
    Deny,
}

/// The rules that a [`Level`] is set for.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Eq, PartialOrd, Ord, serde::Deserialize)]
#[serde(try_from = "String")]
pub enum Rules {
    /// Every rule that the same layer of settings does not name.
    All,
    /// This one.
    One(Rule),
}

impl FromStr for Rules {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let found = Rule::ALL.iter().find(|rule| rule.name() == name).map(|&rule| Self::One(rule));
        found.or((name == "all").then_some(Self::All)).ok_or_else(|| {
            let hint = did_you_mean(name, Rule::ALL.iter().map(|rule| rule.name()));
            format!("there is no rule `{name}`{}", hint.map_or(String::new(), |hint| format!(": {hint}")))
        })
    }
}

impl TryFrom<String> for Rules {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        name.parse()
    }
}

#[derive(Debug, Default)]
pub struct Levels(BTreeMap<Rules, Level>);

impl Levels {
    pub fn add_layer(&mut self, layer: &BTreeMap<Rules, Level>) {
        if layer.contains_key(&Rules::All) {
            self.0.clear();
        }
        self.0.extend(layer);
    }

    pub fn is_off(&self, rule: Rule) -> bool {
        self.get(rule) == Some(Level::Allow) || lint::ALL.iter().any(|lint| lint.rule == rule && !self.is_on(lint))
    }

    pub fn is_on(&self, lint: &Lint) -> bool {
        self.get(lint.rule).map_or(lint.is_default, |level| level != Level::Allow)
    }

    /// `None` leaves the rule at its default.
    pub fn get(&self, rule: Rule) -> Option<Level> {
        self.0.get(&Rules::One(rule)).or(self.0.get(&Rules::All)).copied()
    }
}
