//! SARIF 2.1.0, which code scanning services take.

use crate::{Diagnostic, Location, Rule};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::{MAIN_SEPARATOR, Path};

#[derive(Default)]
pub struct Log {
    rules: BTreeSet<Rule>,
    results: Vec<Value>,
}

impl Log {
    pub fn add(&mut self, diagnostic: &Diagnostic<Location>) {
        let Diagnostic { rule, severity, span, related, fix, .. } = diagnostic;
        let physical = |place| json!({"artifactLocation": artifact(place), "region": region(place)});
        // The text of a preset is in no file that a viewer could open.
        let related = related.iter().filter(|label| label.span.file.path.is_some()).enumerate().map(
            |(id, label)| json!({"id": id, "physicalLocation": physical(&label.span), "message": message(&label.message)}),
        );
        let fixes = fix.iter().map(|fix| {
            let replace =
                |(place, text): &_| json!({"deletedRegion": region(place), "insertedContent": {"text": text}});
            let replacements: Vec<_> = fix.edits.iter().map(replace).collect();
            let change = json!({"artifactLocation": artifact(&fix.edits[0].0), "replacements": replacements});
            json!({"description": message(&fix.title), "artifactChanges": [change]})
        });
        self.rules.insert(*rule);
        self.results.push(json!({
            "ruleId": rule.name(),
            "level": severity.name(),
            "message": message(&super::with_help(diagnostic)),
            "locations": [{"physicalLocation": physical(span)}],
            "relatedLocations": Vec::from_iter(related),
            "fixes": Vec::from_iter(fixes),
        }));
    }

    pub fn finish(self, is_complete: bool) -> Value {
        let describe = |rule: &Rule| json!({"id": rule.name(), "shortDescription": message(rule.summary())});
        let rules: Vec<_> = self.rules.iter().map(describe).collect();
        let mut run = json!({
            "tool": {"driver": {"name": "essl", "version": env!("CARGO_PKG_VERSION"), "rules": rules}},
            "invocations": [{"executionSuccessful": is_complete}],
            "columnKind": "unicodeCodePoints",
            "newlineSequences": ["\r\n", "\n", "\r"],
        });
        run["results"] = self.results.into();
        let mut log = json!({"$schema": "https://json.schemastore.org/sarif-2.1.0.json", "version": "2.1.0"});
        log["runs"] = vec![run].into();
        log
    }
}

/// Braces would be placeholders (section 3.11.5), and `[text](target)` a link (3.11.6).
fn message(text: &str) -> Value {
    let text = text.replace('{', "{{").replace('}', "}}");
    json!({"text": if text.contains("](") { text.replace('[', "\\[").replace(']', "\\]") } else { text }})
}

fn region(place: &Location) -> Value {
    let (start, end) = (place.start(), place.end());
    json!({"startLine": start.line, "startColumn": start.column, "endLine": end.line, "endColumn": end.column})
}

fn artifact(place: &Location) -> Value {
    let (path, is_absolute) = (place.file.name.replace(MAIN_SEPARATOR, "/"), Path::new(&place.file.name).is_absolute());
    let encode =
        |byte: u8| match byte.is_ascii_alphanumeric() || b"-._~/".contains(&byte) || (is_absolute && byte == b':') {
            true => char::from(byte).to_string(),
            false => format!("%{byte:02X}"),
        };
    let encoded: String = path.trim_start_matches("./").trim_start_matches('/').bytes().map(encode).collect();
    json!({"uri": if is_absolute { format!("file:///{encoded}") } else { encoded }})
}
