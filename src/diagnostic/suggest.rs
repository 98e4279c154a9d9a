//! "Did you mean".

/// HLSL's and C's names for what GLSL ES has too. By spelling alone, `float4` would be taken for `float`.
const FOREIGN: [(&str, &str); 17] = [
    ("float2", "vec2"),
    ("float3", "vec3"),
    ("float4", "vec4"),
    ("int2", "ivec2"),
    ("int3", "ivec3"),
    ("int4", "ivec4"),
    ("float2x2", "mat2"),
    ("float3x3", "mat3"),
    ("float4x4", "mat4"),
    ("atan2", "atan"),
    ("ddx", "dFdx"),
    ("ddy", "dFdy"),
    ("fmod", "mod"),
    ("frac", "fract"),
    ("lerp", "mix"),
    ("rsqrt", "inversesqrt"),
    ("tex2D", "texture2D"),
];

/// Names the candidate that `word` is most probably a misspelling or a translation of.
pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    // Longer words are not typed by hand, and the search is quadratic in their length.
    const LONGEST: usize = 48;
    let tolerance = (word.len() / 3).min(3);
    let translation = FOREIGN.iter().find(|(foreign, _)| *foreign == word).map(|&(_, native)| native);
    let score = |other: &'a str| {
        let is_near = other != word && word.len() <= LONGEST && other.len().abs_diff(word.len()) <= tolerance;
        if Some(other) == translation { Some((0, other)) } else { is_near.then(|| (distance(word, other), other)) }
    };
    let (_, best) = candidates.into_iter().filter_map(score).filter(|&(distance, _)| distance <= tolerance).min()?;
    Some(format!("did you mean `{best}`?"))
}

/// The insertions, deletions, replacements and swaps that turn `a` into `b`, ignoring case.
fn distance(a: &str, b: &str) -> usize {
    let (a, b) = (a.to_ascii_lowercase().into_bytes(), b.to_ascii_lowercase().into_bytes());
    let width = b.len() + 1;
    let mut cost = vec![0; (a.len() + 1) * width];
    for i in 0..=a.len() {
        for j in 0..=b.len() {
            let at = i * width + j;
            cost[at] = i + j;
            if i > 0 && j > 0 {
                let replace = cost[at - width - 1] + usize::from(a[i - 1] != b[j - 1]);
                cost[at] = replace.min(cost[at - 1] + 1).min(cost[at - width] + 1);
            }
            if i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1] {
                cost[at] = cost[at].min(cost[at - 2 * width - 2] + 1);
            }
        }
    }
    cost[cost.len() - 1]
}

/// The known word that `word` is near to, or else all of them.
pub fn advice<'a>(word: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    did_you_mean(word, known.clone()).unwrap_or_else(|| format!("choose from {}", known.collect::<Vec<_>>().join(", ")))
}
