//! `essl explain`

use super::{Failure, Status};
use crate::project::Rules;
use crate::{Rule, lint};
use std::io::Write;

pub fn run(name: Option<&str>, out: &mut impl Write) -> Result<Status, Failure> {
    match name.map(str::parse).transpose()? {
        Some(Rules::One(rule)) => page(rule, out)?,
        Some(Rules::All) => {
            writeln!(out, "# Lint rules\n\nThis page is the output of `essl explain all`.")?;
            lint::ALL.iter().try_for_each(|lint| writeln!(out).and_then(|()| page(lint.rule, out)))?;
        }
        None => Rule::ALL.iter().try_for_each(|rule| writeln!(out, "{:32} {}", rule.name(), rule.summary()))?,
    }
    Ok(Status::Clean)
}

fn page(rule: Rule, out: &mut impl Write) -> std::io::Result<()> {
    writeln!(out, "## {rule}\n\n{}", rule.summary())?;
    let Some(lint) = lint::ALL.iter().find(|lint| lint.rule == rule) else { return Ok(()) };
    let level =
        if lint.is_default { "On by default.".into() } else { format!("Off by default: pass `--warn {rule}`.") };
    write!(out, "{level}\n\n{}", lint.page())
}
