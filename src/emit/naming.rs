//! The rule that maps a shader's names to those that the driver sees.

use super::Target;
use std::fmt::{self, Write};
use std::sync::Arc;

/// Drivers take no longer name, so one that is nearly this long goes without the prefix.
const LONGEST_NAME: usize = 1024;
const PREFIX: &str = "_u";

/// How the names of a shader's interface are mapped, so that none means something else to the driver.
///
/// The result depends on the name alone, so it is the same in both stages and is known without translating.
///
/// ```
/// use essl::{Naming, Target};
///
/// assert_eq!(Naming::default().map("lights[2].color"), "_ulights[2]._ucolor");
/// assert_eq!(Naming::hashed(|name| name.len() as u64).map("color"), "webgl_5");
/// assert_eq!(Naming::default().for_target(Target::WebGl).map("color"), "color");
/// ```
#[derive(Clone, Default)]
pub struct Naming(Scheme);

#[derive(Clone, Default)]
enum Scheme {
    #[default]
    Prefix,
    Hash(Arc<dyn Fn(&str) -> u64 + Send + Sync>),
    Keep,
}

impl Naming {
    /// Maps a name to `webgl_` and its hash in hexadecimal. The default puts `_u` before it.
    pub fn hashed(hash: impl Fn(&str) -> u64 + Send + Sync + 'static) -> Self {
        Self(Scheme::Hash(Arc::new(hash)))
    }

    /// The rule that a translation to `target` follows: [`Target::WebGl`] keeps every name.
    pub fn for_target(&self, target: Target) -> Self {
        match (target, &self.0) {
            (Target::WebGl, _) => Self(Scheme::Keep),
            (_, Scheme::Keep) => Self::default(),
            _ => self.clone(),
        }
    }

    /// Maps a name, or each name in a path such as `lights[2].color`.
    ///
    /// Built-ins keep their names, except those that an engine emulates: `gl_DrawID` is the uniform `angle_DrawID`.
    pub fn map(&self, path: &str) -> String {
        let mut mapped = String::with_capacity(path.len() + 8);
        match path.strip_prefix("gl_") {
            Some(rest @ ("DrawID" | "BaseVertex" | "BaseInstance")) if !self.keeps_names() => {
                mapped.extend(["angle_", rest])
            }
            // The one name of this form that a shader may declare.
            Some(rest) if !rest.starts_with("PerVertex") => mapped.push_str(path),
            _ => {
                for part in path.split_inclusive('.') {
                    let (name, rest) = part.split_at(part.find(['[', '.']).unwrap_or(part.len()));
                    self.write(name, &mut mapped);
                    mapped.push_str(rest);
                }
            }
        }
        mapped
    }

    /// Appends what a name that the shader declares becomes.
    #[inline]
    pub(super) fn write(&self, name: &str, out: &mut String) {
        match &self.0 {
            Scheme::Hash(hash) => _ = write!(out, "webgl_{:x}", hash(name)),
            Scheme::Prefix if name.len() + PREFIX.len() <= LONGEST_NAME => out.extend([PREFIX, name]),
            Scheme::Prefix | Scheme::Keep => out.push_str(name),
        }
    }

    pub(super) fn keeps_names(&self) -> bool {
        matches!(self.0, Scheme::Keep)
    }

    pub(super) fn is_hashed(&self) -> bool {
        matches!(self.0, Scheme::Hash(_))
    }
}

impl fmt::Debug for Naming {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Naming(name -> {})", self.map("name"))
    }
}

/// The names of a shader's interface, each with what it became: uniforms, inputs, outputs and blocks, and the names and
/// fields of their structs.
#[derive(Clone, Debug, Default)]
pub struct NameMap {
    /// Each name and then its mapping, each followed by a space.
    text: String,
}

impl NameMap {
    /// Each name once, with its mapping.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        let mut words = self.text.split(' ');
        std::iter::from_fn(move || words.next().zip(words.next()))
    }

    /// What one name became. To look up many, collect [`iter`](Self::iter) or call [`Naming::map`].
    pub fn get(&self, name: &str) -> Option<&str> {
        self.iter().find(|&(original, _)| original == name).map(|(_, mapped)| mapped)
    }

    pub(super) fn add(&mut self, name: &str, mapped: &str) {
        self.text.extend([name, " ", mapped, " "]);
    }
}
