//! `textDocument/publishDiagnostics`: what checking found, and the code that `#if` turns off.

use super::protocol::{self, range_in};
use super::workspace::{Document, Workspace};
use crate::project::{Build, Shader};
use crate::{Diagnostic, Location, Origin, Severity};
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::ops::Range;
use std::path::{Path, PathBuf};

const ERROR: u8 = 1;
const WARNING: u8 = 2;
const HINT: u8 = 4;
/// Editors dim what has this tag.
const UNNECESSARY: u8 = 1;

/// For each document, what it has to say about each file.
#[derive(Default)]
pub struct Published(BTreeMap<PathBuf, ByFile>);

/// With the URI, which outlives a document that is closed.
type ByFile = BTreeMap<PathBuf, (String, Vec<(Key, Value)>)>;

/// Equal for two reports of one mistake.
type Key = (Range<usize>, String);

impl Published {
    /// The notifications that are due once a document has been checked or closed.
    pub fn update(&mut self, workspace: &Workspace, path: &Path) -> Vec<Value> {
        let old = self.0.remove(path).unwrap_or_default();
        self.0.extend(workspace.documents.get(path).map(|document| (path.into(), collect(workspace, document))));
        let new = self.0.get(path).into_iter().flatten();
        let files: BTreeSet<_> = old.iter().chain(new).map(|(file, (uri, _))| (file, uri)).collect();
        let publish = |(file, uri): (&PathBuf, &String)| {
            let (all, mut seen) = (self.0.values().filter_map(|found| found.get(file)), HashSet::new());
            let list: Vec<_> =
                all.flat_map(|(_, list)| list).filter(|(key, _)| seen.insert(key)).map(|(_, it)| it).collect();
            let mut params = json!({ "uri": uri, "diagnostics": list });
            if let Some(version) = workspace.documents.get(file).and_then(|document| document.version) {
                params["version"] = version.into();
            }
            params
        };
        files.into_iter().map(publish).collect()
    }
}

fn collect(workspace: &Workspace, document: &Document) -> ByFile {
    let mut found = ByFile::from([(document.path.clone(), (document.uri.clone(), Vec::new()))]);
    let mut add = |path: &Path, range: &Range<usize>, value: Value| {
        let (_, list) = found.entry(path.into()).or_insert_with(|| (workspace.uri_of(path), Vec::new()));
        let headline = value["message"].as_str().and_then(|text| text.lines().next()).unwrap_or_default();
        list.push(((range.clone(), headline.into()), value));
    };
    let remark = |range: &Range<usize>, severity, message: &str| {
        let range = range_in(&document.file, range);
        json!({ "range": range, "severity": severity, "source": "essl", "message": message })
    };
    if let Err(message) = &document.outcome {
        add(&document.path, &(0..0), remark(&(0..0), ERROR, message));
    }
    for diagnostic in document.shaders().iter().flat_map(|shader| &shader.diagnostics) {
        let place = &diagnostic.span;
        add(place.file.path.as_ref().unwrap_or(&document.path), &place.range, convert(workspace, diagnostic));
        // The shader must not look clean while an error lies in a file that is not open.
        if diagnostic.severity == Severity::Error && *place.file != *document.file {
            let own = diagnostic.related.iter().rfind(|label| *label.span.file == *document.file);
            let range = own.map_or(0..0, |label| label.span.range.clone());
            let mut echo = remark(&range, ERROR, &format!("in {}: {}", place.file.name, diagnostic.message));
            echo["relatedInformation"] = json!([{ "location": workspace.location(place), "message": "here" }]);
            add(&document.path, &range, echo);
        }
    }
    for range in document.shaders().iter().flat_map(inactive) {
        let mut hint = remark(&range, HINT, "`#if` turns this code off");
        (hint["code"], hint["tags"]) = ("inactive-code".into(), json!([UNNECESSARY]));
        add(&document.path, &range, hint);
    }
    found
}

pub fn convert(workspace: &Workspace, diagnostic: &Diagnostic<Location>) -> Value {
    let (mut message, mut related) = (diagnostic.message.clone(), Vec::new());
    for label in &diagnostic.related {
        match workspace.location(&label.span) {
            Some(location) => related.push(json!({ "location": location, "message": label.message })),
            None => message += &format!("\n{}: {}", label.span.file.name, label.message),
        }
    }
    message.extend(diagnostic.help.iter().map(|help| format!("\nhelp: {help}")));
    json!({
        "range": protocol::range(&diagnostic.span),
        "severity": if diagnostic.severity == Severity::Error { ERROR } else { WARNING },
        "code": diagnostic.rule.name(),
        "source": "essl",
        "message": message,
        "relatedInformation": related,
    })
}

/// The stretches of a shader's file that no variant compiles.
fn inactive(shader: &Shader) -> Vec<Range<usize>> {
    let stretches = |build: &Build| {
        let places = build.map.inactive().iter().map(|&span| build.map.locate(span));
        in_order(places.filter(|place| place.origin == Origin::Own).map(|place| place.range).collect())
    };
    let common = shader.builds.iter().map(stretches).reduce(overlaps).unwrap_or_default();
    let text = shader.location.file.text();
    let trim = |range: Range<usize>| Some(range.start..range.start + text.get(range)?.trim_end().len());
    common.into_iter().filter_map(trim).filter(|range| !range.is_empty()).collect()
}

/// Sorted, and no two overlap. A template may splice in text from anywhere in its file, and more than once.
fn in_order(mut ranges: Vec<Range<usize>>) -> Vec<Range<usize>> {
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|later, earlier| {
        let is_joined = later.start < earlier.end;
        if is_joined {
            earlier.end = earlier.end.max(later.end);
        }
        is_joined
    });
    ranges
}

/// The parts that two lists of ranges, each in order, have in common.
fn overlaps(some: Vec<Range<usize>>, others: Vec<Range<usize>>) -> Vec<Range<usize>> {
    let parts = |Range { start, end }: Range<usize>| {
        let first = others.partition_point(|other| other.end <= start);
        let touching = others[first..].iter().take_while(move |other| other.start < end);
        touching.map(move |other| start.max(other.start)..end.min(other.end))
    };
    some.into_iter().flat_map(parts).collect()
}
