//! Applies the fixes that diagnostics carry, and changes no other byte of the file.

use super::files::mark_length;
use super::{Project, Shader, decode};
use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

/// An error can hide the next, and only so many are reported at a time, so fixing takes rounds.
const MAX_ROUNDS: usize = 64;

impl Project {
    /// Applies every certain fix to a file, and says how many edits that made. The file is written once, or not at all.
    pub fn fix(&self, path: &Path) -> Result<usize, String> {
        let target = self.target(path)?;
        let original = self.read(path, &target.settings.options)?;
        let (mut bytes, mut count) = (original.clone(), 0);
        for _ in 0..MAX_ROUNDS {
            let mut edits = agreed_edits(&self.check_target(&target, decode(bytes.clone()))?);
            // A second edit at one place waits for the next round.
            edits.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end || later.start == earlier.start);
            if edits.is_empty() {
                break;
            }
            (bytes, count) = (apply(&bytes, &edits), count + edits.len());
        }
        if count > 0 {
            if self.read(path, &target.settings.options)? != original {
                return Err(format!("{} changed while it was being fixed, and is left alone", path.display()));
            }
            self.files.write(path, &bytes).map_err(|cause| format!("cannot write {}: {cause}", path.display()))?;
        }
        Ok(count)
    }

    /// The files that a file includes and finds no error in. With its macros they may be right as they are.
    #[cfg(feature = "cli")]
    pub(crate) fn faultless_includes(&self, path: &Path) -> HashSet<std::path::PathBuf> {
        let mut faultless = HashSet::new();
        for build in self.check(path).iter().flatten().flat_map(|shader| &shader.builds) {
            let faulty: HashSet<_> =
                build.errors().map(|error| build.map.piece(error.span).source.file().identity()).collect();
            let included = build.map.pieces().iter().filter(|piece| piece.origin != crate::Origin::Own);
            let files = included.map(|piece| piece.source.file()).filter(|file| !faulty.contains(file.identity()));
            faultless.extend(files.filter_map(|file| file.path.clone()));
        }
        faultless
    }
}

/// The edits that suit every shader of a file, in order.
pub fn agreed_edits(shaders: &[Shader]) -> Vec<(Range<usize>, String)> {
    let proposed = |shader: &Shader| -> HashSet<_> {
        let fixes = shader.diagnostics.iter().filter_map(|diagnostic| diagnostic.fix.as_ref());
        fixes.flat_map(|fix| &fix.edits).map(|(place, text)| (place.range.clone(), text.clone())).collect()
    };
    let proposals: Vec<_> = shaders.iter().map(proposed).collect();
    let mut edits: Vec<_> = proposals.iter().flatten().collect();
    edits.sort_by_key(|&(range, text)| (range.start, range.end, text));
    edits.dedup();
    // Two materials may share a template, and one of them may need it as it is.
    let mut is_vetoed = vec![false; edits.len()];
    for (shader, own) in shaders.iter().zip(&proposals) {
        for bytes in shader.builds.iter().take(1).flat_map(|build| build.map.pieces()[0].source.verbatim()) {
            let [first, last] = [bytes.start, bytes.end].map(|at| edits.partition_point(|(range, _)| range.start < at));
            (first..last).for_each(|index| is_vetoed[index] |= !own.contains(edits[index]));
        }
    }
    let agreed = edits.into_iter().zip(is_vetoed).filter(|&(_, is_vetoed)| !is_vetoed);
    agreed.map(|(edit, _)| edit.clone()).collect()
}

/// The line break that a file uses.
pub fn line_end(bytes: &[u8]) -> &'static str {
    match memchr::memchr2(b'\n', b'\r', bytes).map(|at| &bytes[at..]) {
        Some([b'\r', b'\n', ..]) => "\r\n",
        Some([b'\r', ..]) => "\r",
        _ => "\n",
    }
}

fn apply(bytes: &[u8], edits: &[(Range<usize>, String)]) -> Vec<u8> {
    let line_end = line_end(bytes);
    let (offsets, mut fixed, mut copied) = (Offsets::new(bytes), Vec::with_capacity(bytes.len()), 0);
    for (range, text) in edits {
        fixed.extend_from_slice(&bytes[copied..offsets.in_bytes(range.start)]);
        fixed.extend_from_slice(text.replace('\n', line_end).as_bytes());
        copied = offsets.in_bytes(range.end);
    }
    fixed.extend_from_slice(&bytes[copied..]);
    fixed
}

/// Where each run of UTF-8 starts, in the decoded text and in the bytes. A comment may be in another encoding.
struct Offsets(Vec<(usize, usize)>);

impl Offsets {
    fn new(bytes: &[u8]) -> Self {
        let mut next = (0, mark_length(bytes));
        let mut starts = vec![next];
        for chunk in bytes[next.1..].utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()) {
            next.0 += chunk.valid().len() + char::REPLACEMENT_CHARACTER.len_utf8();
            next.1 += chunk.valid().len() + chunk.invalid().len();
            starts.push(next);
        }
        Self(starts)
    }

    fn in_bytes(&self, offset: usize) -> usize {
        let (in_text, in_bytes) = self.0[self.0.partition_point(|&(start, _)| start <= offset) - 1];
        in_bytes + offset - in_text
    }
}
