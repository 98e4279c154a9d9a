//! Any text gets an answer: files from other editors, damaged shaders, and nesting of every kind.

mod common;
#[path = "common/promises.rs"]
mod promises;
#[path = "common/random.rs"]
mod random;
use random::Random;

use common::{all_shaders, stage_of};
use essl::{Checked, Diagnostic, Lines, Options, Position, Rule, Stage};
use pretty_assertions::assert_eq;

fn run_all(source: &str, stage: Stage) -> Checked {
    promises::check(source, &Options::new(stage), source.len())
}

/// What an author sees of the result.
fn findings(source: &str, stage: Stage) -> Vec<(Rule, Position)> {
    let lines = Lines::new(source);
    let place = |diagnostic: &Diagnostic| (diagnostic.rule, lines.position(diagnostic.span.start));
    run_all(source, stage).diagnostics().iter().map(place).collect()
}

#[test]
fn line_endings_make_no_difference() {
    for (path, source) in all_shaders() {
        let source = source.replace("\r\n", "\n");
        for ending in ["\r\n", "\r"] {
            let (stage, other) = (stage_of(&path), source.replace('\n', ending));
            assert_eq!(findings(&other, stage), findings(&source, stage), "{ending:?} in {}", path.display());
        }
    }
}

#[test]
fn comments_in_any_encoding_make_no_difference() {
    let (latin_1, shift_jis) = (&b"caf\xE9 \xA9"[..], &b"\x93\xFA\x96\x7B\x8C\xEA \x95\x5C\x8E\xA6"[..]);
    for comment in [latin_1, shift_jis, "日本語 🎨".as_bytes()] {
        let bytes = [b"// ", comment, b"\n/* ", comment, b" */\nvoid main() { break; }"].concat();
        let expected = [(Rule::InvalidJump, Position { line: 3, column: 15 })];
        assert_eq!(findings(&String::from_utf8_lossy(&bytes), Stage::Vertex), expected);
    }
}

/// A browser loses the next line too, so the verdict has to.
#[test]
fn a_shift_jis_comment_that_ends_in_a_backslash_byte_is_explained() {
    let source = String::from_utf8_lossy(b"// \x95\x5C\nuniform float size;\nvoid main() {}");
    let checked = run_all(&source, Stage::Vertex);
    let [warning] = checked.diagnostics() else { panic!("{:?}", checked.diagnostics()) };
    assert_eq!(warning.rule, Rule::ContinuedComment);
    assert!(warning.help[0].contains("Shift JIS"));
}

/// As a browser does. It is the file reader that drops one.
#[test]
fn the_library_rejects_a_byte_order_mark() {
    let checked = run_all("\u{feff}void main() {}", Stage::Vertex);
    let [error] = checked.diagnostics() else { panic!("{:?}", checked.diagnostics()) };
    assert!(!checked.is_valid() && error.message.contains("byte order mark"), "{error:?}");
}

#[test]
fn utf_16_gets_one_error_that_names_it() {
    for mark in ["", "\u{feff}"] {
        for encode in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<_> = format!("{mark}void main() {{}}\n").encode_utf16().flat_map(encode).collect();
            let checked = run_all(&String::from_utf8_lossy(&bytes), Stage::Vertex);
            let [error] = checked.diagnostics() else { panic!("{:?}", checked.diagnostics()) };
            assert!(error.help[0].contains("UTF-16"), "{error:?}");
        }
    }
}

/// Xorshift, so that a failure comes back on every run.
impl Random {
    /// Makes a few edits, with new pieces taken from `spare`.
    fn edit<T: Copy>(&mut self, pieces: &mut Vec<T>, spare: &[T]) {
        for _ in 0..=self.below(3) {
            if pieces.is_empty() {
                return;
            }
            let (at, other, new) = (self.below(pieces.len()), self.below(pieces.len()), self.pick(spare));
            match self.below(16) {
                0 => pieces.truncate(at),
                1 => _ = pieces.drain(at.min(other)..at.max(other)),
                2..=4 => pieces.swap(at, other),
                5..=8 => _ = pieces.remove(at),
                9..=11 => pieces.insert(at, new),
                _ => pieces[at] = new,
            }
        }
    }
}

/// `ESSL_MUTANTS=20000 cargo test --release mutated` searches for longer.
fn for_each_mutant(mutate: impl Fn(&str, &mut Random) -> String) {
    let count = std::env::var("ESSL_MUTANTS").map_or(100, |count| count.parse().unwrap());
    for (path, source) in all_shaders() {
        let mut random = Random::new(0x9E37_79B9_7F4A_7C15 ^ source.len() as u64);
        for _ in 0..count {
            let mutant = mutate(&source, &mut random);
            let outcome = std::panic::catch_unwind(|| run_all(&mutant, stage_of(&path)));
            assert!(outcome.is_ok(), "on this mutant of {}:\n{mutant}", path.display());
        }
    }
}

#[test]
fn mutated_bytes_get_a_sound_answer() {
    let spare: Vec<u8> = (0..=255).chain(b"\\\n\r#/*(){};".repeat(16)).collect();
    for_each_mutant(|source, random| {
        let mut bytes = source.as_bytes().to_vec();
        random.edit(&mut bytes, &spare);
        String::from_utf8_lossy(&bytes).into_owned()
    });
}

#[test]
fn mutated_tokens_get_a_sound_answer() {
    /// Words and marks, each with the space after it. Comments are left out, as edits to them would be wasted.
    fn pieces(source: &str) -> Vec<&str> {
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
        let joins = |&a: &u8, &b: &u8| b.is_ascii_whitespace() || (is_word(a) && is_word(b)) || !b.is_ascii();
        let code = source.split_inclusive('\n').filter(|line| !line.trim_start().starts_with("//"));
        code.flat_map(|line| line.as_bytes().chunk_by(joins)).map(|piece| str::from_utf8(piece).unwrap()).collect()
    }
    let everything: String = all_shaders().into_iter().map(|(_, source)| source).collect();
    let foreign = pieces(&everything);
    for_each_mutant(|source, random| {
        let own = pieces(source);
        let (mut mutant, spare) = (own.clone(), if random.below(2) == 0 { &own } else { &foreign });
        random.edit(&mut mutant, spare);
        mutant.concat()
    });
}

fn nest(open: &str, core: &str, close: &str, depth: usize) -> String {
    format!("{}{core}{}", open.repeat(depth), close.repeat(depth))
}

fn chain(length: usize, link: impl Fn(usize, usize) -> String) -> String {
    (0..length).map(|index| link(index, index + 1)).collect()
}

/// A shader in which `x` and `i` are secret, so that the timing check has to follow them all the way.
fn shader(globals: &str, body: &str) -> String {
    format!(
        "#version 300 es
        precision highp float;
        uniform sampler2D t; uniform int table[2]; uniform bool b; out vec4 color;
        float same(float p) {{ return p; }}
        {globals}
        void main() {{
            color = texture(t, vec2(0)); float x = color.x; int i = int(x);
            {body}
            if (x > 0.0) discard;
        }}"
    )
}

/// The smallest stack that embedders are promised to be enough. An overflow aborts the test with the thread's name.
fn on_small_stack(name: &str, source: &str) -> Checked {
    let thread = std::thread::Builder::new().name(name.into()).stack_size(512 << 10);
    std::thread::scope(|scope| thread.spawn_scoped(scope, || run_all(source, Stage::Fragment)).unwrap().join().unwrap())
}

/// Deeper than any limit, and than any recursion could go on that stack.
const FAR: usize = 12_000;

/// Searches for the deepest shader that is valid, which tries both sides of whichever limit applies.
fn is_bounded(name: &str, shader: impl Fn(usize) -> String) {
    let is_accepted = |depth| {
        let checked = on_small_stack(name, &shader(depth));
        let is_refused = checked.diagnostics().iter().any(|diagnostic| diagnostic.message.contains("(limit `"));
        assert!(checked.is_valid() || is_refused, "{name} at depth {depth}: {:?}", checked.diagnostics()[0]);
        checked.is_valid()
    };
    assert!(is_accepted(2) && !is_accepted(FAR), "{name}");
    let (mut accepted, mut refused) = (2, FAR);
    while refused - accepted > 1 {
        let depth = (accepted * 4).min(accepted.midpoint(refused));
        *(if is_accepted(depth) { &mut accepted } else { &mut refused }) = depth;
    }
}

#[test]
fn deep_expressions_fit_a_small_stack() {
    let kinds = [
        ("(", "x", ")"),
        ("- ", "x", ""),
        ("", "x", " + x"),
        ("x * (", "x", ")"),
        ("x = ", "x", ""),
        ("x += ", "x", ""),
        ("(x, ", "x", ")"),
        ("b ? x : ", "x", ""),
        ("x > 0.0 ? ", "x", " : x"),
        ("sin(", "x", ")"),
        ("same(", "x", ")"),
        ("vec2(", "x", ").y"),
        ("texture(t, vec2(", "x", ")).x"),
    ];
    for (open, core, close) in kinds {
        is_bounded(&nest(open, core, close, 1), |depth| {
            shader("", &format!("x = {};", nest(open, core, close, depth)))
        });
    }
    for (open, core, close) in [("table[", "i", "]"), ("", "i > 0", " && b"), ("b || (", "i > 0", ")")] {
        is_bounded(&nest(open, core, close, 1), |depth| shader("", &format!("{};", nest(open, core, close, depth))));
    }
}

#[test]
fn deep_statements_fit_a_small_stack() {
    let kinds = [
        ("{", "}"),
        ("if (x > 0.0) ", ""),
        ("if (b) { ", " }"),
        ("if (b) x++; else ", ""),
        ("for (int k = 0; k < i; k++) ", ""),
        ("while (b) ", ""),
        ("do ", " while (b);"),
        ("switch (i) { case 0: ", " }"),
    ];
    for (open, close) in kinds {
        is_bounded(open, |depth| shader("", &nest(open, "x++;", close, depth)));
    }
}

#[test]
fn deep_declarations_fit_a_small_stack() {
    is_bounded("calls", |depth| {
        let callers = chain(depth, |old, new| format!("float f{new}(float p) {{ return f{old}(p); }}\n"));
        shader(&format!("float f0(float p) {{ return p; }} {callers}"), &format!("x = f{depth}(x);"))
    });
    is_bounded("structs", |depth| {
        let outer = chain(depth, |old, new| format!("struct S{new} {{ S{old} a; }};\n"));
        shader(&format!("struct S0 {{ float a; }}; {outer}"), &format!("S{depth} s; s = s;"))
    });
    is_bounded("macro calls", |depth| shader("#define F(p) p\n", &format!("x = {};", nest("F(", "x", ")", depth))));
    is_bounded("#if brackets", |depth| shader(&format!("#if {}\n#endif", nest("(", "1", ")", depth)), ""));
}

#[test]
fn long_chains_that_need_no_limit_fit_a_small_stack() {
    let macros = chain(FAR, |old, new| format!("#define M{new} M{old}\n"));
    let copies = chain(FAR, |old, new| format!("float v{new} = v{old};\n"));
    for (name, source) in [
        ("constants", shader("", &format!("x += 1.0{};", " + 1.0".repeat(FAR)))),
        ("#if", shader(&nest("#if 1\n", "", "#endif\n", FAR), "")),
        ("skipped #if", shader(&nest("#if 0\n", "", "#endif\n", FAR), "")),
        ("#if operators", shader(&format!("#if 1{}\n#endif", " + 1".repeat(FAR)), "")),
        ("macros", shader(&format!("#define M0 x\n{macros}"), &format!("x = M{FAR};"))),
        ("swizzles", shader("", &format!("color{};", ".wzyx".repeat(FAR)))),
        ("comments", shader(&"// a line\n/* a block */".repeat(FAR), "")),
        ("continued lines", shader(&" \\\n".repeat(FAR), "")),
        ("copies", shader("", &format!("float v0 = x; {copies} x = v{FAR};"))),
    ] {
        assert_eq!(on_small_stack(name, &source).diagnostics(), [], "{name}");
    }
}

#[test]
fn deep_errors_fit_a_small_stack() {
    let kinds = [
        ("(", ""),
        ("{", ""),
        ("", ")"),
        ("", "}"),
        ("x[", ""),
        ("if (b) ", " else"),
        ("struct { ", " } s;"),
        ("void f() { ", " }"),
        ("#if 1\n", ""),
    ];
    for (open, close) in kinds {
        for depth in [200, FAR / 2, FAR] {
            let name = nest(open, "", close, 1);
            assert!(!on_small_stack(&name, &shader("", &nest(open, "float a;", close, depth))).is_valid(), "{name}");
        }
    }
}
