//! Edits that often leave a shader valid, which changes to single bytes seldom do.

use crate::random::Random;

/// What may go around a name. `@` is the name, and `$` any other word of the shader.
const WRAPPERS: [&str; 12] = [
    "(@)",
    "($, @)",
    "($++, @)",
    "(true ? @ : @)",
    "($ == $ ? @ : $)",
    "(@ = $)",
    "@[$]",
    "@[0]",
    "@.x",
    "$(@)",
    "(@ * $)",
    "@.length()",
];
/// The same for a statement.
const HOLDERS: [&str; 9] = [
    "{@}",
    "if (false) {@}",
    "if ($ == $) {@} else {@}",
    "for (int i = 0; i < 2; i++) {@}",
    "for (int i = 0; i < 2; i++) {if ($ == $) break; @ continue;}",
    "do {@} while ($ != $);",
    "switch (int($)) {case 0: @ default: @}",
    "if ($ != $) return; @",
    "if ($ == $) discard; @",
];

/// Takes and gives the length of the text at the start of `buffer`, as libFuzzer's own mutator does.
pub fn mutate(buffer: &mut [u8], length: usize, most: usize, seed: u32) -> usize {
    let mut random = Random::new(seed.into());
    match str::from_utf8(&buffer[..length]).ok().and_then(|text| edit(text, &mut random)) {
        Some(edited) if edited.len() <= most => {
            buffer[..edited.len()].copy_from_slice(edited.as_bytes());
            edited.len()
        }
        _ => libfuzzer_sys::fuzzer_mutate(buffer, length, most),
    }
}

fn edit(text: &str, random: &mut Random) -> Option<String> {
    let words: Vec<_> =
        text.split(|any: char| !any.is_ascii_alphanumeric() && any != '_').filter(|word| !word.is_empty()).collect();
    let statements: Vec<_> = text.split_inclusive([';', '{', '}']).filter(|part| part.ends_with(';')).collect();
    statements.first().and(words.first())?;
    let (old, pattern) = match random.below(8) {
        0 | 1 => (random.pick(&words), "$".into()),
        2 => (random.pick(&words), random.pick(&WRAPPERS).into()),
        3 => (random.pick(&statements), random.pick(&HOLDERS).into()),
        4 => (random.pick(&statements), format!("@{}", random.pick(&statements))),
        _ => return None,
    };
    let start = old.as_ptr().addr() - text.as_ptr().addr();
    let mut edited = String::from(&text[..start]);
    for character in pattern.chars() {
        match character {
            '@' => edited.push_str(old),
            '$' => edited.push_str(random.pick(&words)),
            _ => edited.push(character),
        }
    }
    Some(edited + &text[start + old.len()..])
}
