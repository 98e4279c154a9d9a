//! The command line and the project on files that are not on any disk.

use essl::cli::{self, Environment};
use essl::project::{FileSystem, Kind, Project, Setup, Verdict};
use essl::{Origin, Rule};
use pretty_assertions::assert_eq;
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// One folder, `/memory`.
struct Memory(Mutex<BTreeMap<PathBuf, Vec<u8>>>);

fn absolute(path: &Path) -> PathBuf {
    Path::new("/memory").join(path).components().collect()
}

impl Memory {
    fn with(files: &[(&str, &str)]) -> Arc<Self> {
        Arc::new(Self(Mutex::new(files.iter().map(|&(name, text)| (absolute(name.as_ref()), text.into())).collect())))
    }
}

impl FileSystem for Memory {
    fn read(&self, path: &Path, _: u64) -> io::Result<Vec<u8>> {
        self.0.lock().unwrap().get(&absolute(path)).cloned().ok_or(io::ErrorKind::NotFound.into())
    }

    fn kind(&self, path: &Path) -> Option<Kind> {
        (absolute(path) == Path::new("/memory")).then_some(Kind::Folder).or(self.read(path, 0).ok().map(|_| Kind::File))
    }

    fn list(&self, _: &Path) -> io::Result<Vec<(OsString, Kind)>> {
        Ok(self.0.lock().unwrap().keys().map(|path| (path.file_name().unwrap().into(), Kind::File)).collect())
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.0.lock().unwrap().insert(absolute(path), bytes.into());
        Ok(())
    }

    fn canonical(&self, path: &Path) -> io::Result<PathBuf> {
        self.kind(path).map(|_| absolute(path)).ok_or(io::ErrorKind::NotFound.into())
    }
}

#[test]
fn the_command_line_needs_nothing_but_its_environment() {
    let files = Memory::with(&[("essl.toml", "defines.N = 2"), ("a.glsl", "float a[N], b = 1;")]);
    let run = |line: &str| {
        let (mut out, mut errors) = (Vec::new(), Vec::new());
        let environment = Environment::new(files.clone(), &b"#include \"a.glsl\"\nint c[N];"[..], &mut errors);
        let status = cli::run(line.split(' ').map(OsString::from), &environment, &mut out);
        drop(environment);
        (status, String::from_utf8([out, errors].concat()).unwrap())
    };
    assert_eq!(run("essl check --fix --jobs 4 --format short ."), (0, String::new()));
    assert_eq!(files.read("a.glsl".as_ref(), 0).unwrap(), b"float a[N], b = 1.0;");
    assert_eq!(run("essl check -"), (0, "checked 0 shaders and 1 library, skipped 0: 0 errors, 0 warnings\n".into()));
    assert_eq!(run("essl check --watch ."), (2, "error: `--watch` needs the native program\n".into()));
    assert!(matches!(run("essl --help"), (0, text) if text.contains("Usage")));
}

#[test]
fn a_build_maps_its_spans_to_files_and_a_refresh_reads_them_again() {
    let files = Memory::with(&[("essl.toml", "prelude = 'uniform int a;'"), ("b.glsl", "uniform int b;")]);
    let mut project = Project::new(files.clone(), Setup::default());
    let text =
        "#include \"b.glsl\"\n#if 0\noff\n#endif\nuniform int c; void main() { gl_PointSize = float(a + b + c); }";
    let shader = project.check_text("new.vert".as_ref(), text.into()).unwrap().remove(0);
    let (map, tree) = (&shader.builds[0].map, shader.builds[0].checked.valid().unwrap());
    let places = tree.globals[..3].iter().map(|&id| map.locate(tree[id].span));
    let places: Vec<_> = places.map(|place| (place.file.name.clone(), place.start().line, place.origin)).collect();
    let expected =
        [("<essl.toml: prelude>", 1, Origin::Preset), ("b.glsl", 1, Origin::Included), ("new.vert", 5, Origin::Own)];
    assert_eq!(places, expected.map(|(name, line, origin)| (name.to_owned(), line, origin)));
    assert_eq!(map.text(map.inactive()[0]), "off\n");

    files.write("b.glsl".as_ref(), b"").unwrap();
    project.refresh();
    let shader = project.check_text("new.vert".as_ref(), text.into()).unwrap().remove(0);
    assert_eq!((shader.verdict, shader.diagnostics[0].rule), (Verdict::Invalid, Rule::UndeclaredName));
}
