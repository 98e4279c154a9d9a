//! "Did you mean".

/// Names the candidate that `word` is most probably a misspelling of.
pub fn did_you_mean<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<String> {
    // Longer words are not typed by hand, and the search is quadratic in their length.
    const LONGEST: usize = 48;
    let tolerance = (word.len() / 3).min(3);
    let similar =
        |other: &&str| *other != word && word.len() <= LONGEST && other.len().abs_diff(word.len()) <= tolerance;
    let scored = candidates.into_iter().filter(similar).map(|other| (distance(word, other), other));
    let (_, best) = scored.filter(|&(distance, _)| distance <= tolerance).min()?;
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
