//! `layout(…)` (GLSL ES 3.00 section 4.3.8, and the extensions).

use super::Checker;
use super::qualifier::Qualifiers;
use super::scope::Symbol;
use crate::diagnostic::Rule;
use crate::diagnostic::suggest::did_you_mean;
use crate::language::keyword::Qualifier as Word;
use crate::options::{Extension, Stage};
use crate::preprocess::{Kind, Literal};
use crate::syntax::{LayoutId, Qualifier};
use crate::tree::{DepthLayout, List};

#[derive(Clone, Copy, Default, PartialEq)]
pub struct LayoutIds {
    pub location: Option<u32>,
    pub repeats_location: bool,
    pub index: Option<u8>,
    pub depth: Option<DepthLayout>,
    pub std140: bool,
    pub row_major: Option<bool>,
    pub views: Option<u32>,
}

impl LayoutIds {
    /// The name of each kind of entry that is present.
    fn present(self) -> impl Iterator<Item = &'static str> {
        let entries = [
            (self.location.is_some(), "location"),
            (self.index.is_some(), "index"),
            (self.depth.is_some(), "depth_…"),
            (self.std140, "std140"),
            (self.row_major.is_some(), "…_major"),
            (self.views.is_some(), "num_views"),
        ];
        entries.into_iter().filter_map(|(present, name)| present.then_some(name))
    }
}

impl Checker<'_> {
    pub(super) fn layout_ids(&mut self, list: List<LayoutId>) -> LayoutIds {
        let mut ids = LayoutIds::default();
        for id in &self.syntax.layout_ids[list] {
            if let Err(message) = self.layout_id(*id, &mut ids) {
                let known = ["location", "std140", "row_major", "column_major"];
                let help = did_you_mean(self.text(id.name.name()), known);
                self.error(Rule::InvalidLayout, id.name.span, message).help_if(help);
            }
        }
        ids
    }

    fn layout_id(&mut self, id: LayoutId, ids: &mut LayoutIds) -> Result<(), String> {
        let (token, value) = (id.name, id.value);
        let name = self.text(token.name()).to_owned();
        if value.is_some_and(|value| {
            !matches!(value.kind, Kind::Literal(Literal::Int | Literal::Uint)) || value.value > i32::MAX as u32
        }) {
            return Err(format!("`{name}` takes an integer from 0 to {}", i32::MAX));
        }
        if matches!(self.scopes.find(token.name()), Symbol::Struct(_)) {
            return Err(format!("`{name}` is the name of a struct here"));
        }
        let mut set_depth =
            |depth| ids.depth.replace(depth).map_or(Ok(()), |_| Err("a layout can have only one depth".to_owned()));
        match (name.as_str(), value.map(|value| value.value), self.dialect.stage) {
            ("depth_any", None, Stage::Fragment) => set_depth(DepthLayout::Any)?,
            ("depth_greater", None, Stage::Fragment) => set_depth(DepthLayout::Greater)?,
            ("depth_less", None, Stage::Fragment) => set_depth(DepthLayout::Less)?,
            ("std140", None, _) => ids.std140 = true,
            ("row_major" | "column_major", None, _) => ids.row_major = Some(name == "row_major"),
            ("location", Some(location), _) => ids.repeats_location = ids.location.replace(location).is_some(),
            ("index", Some(index @ (0 | 1)), Stage::Fragment) if ids.index.is_none() => {
                self.require_extension(Extension::BlendFuncExtended, &name, token.span);
                ids.index = Some(index as u8);
            }
            ("num_views", Some(views @ 1..), Stage::Vertex) => {
                self.require_extension(Extension::Multiview, &name, token.span);
                ids.views = Some(views);
            }
            ("index", _, Stage::Fragment) => return Err("`index` is given once, as 0 or 1".into()),
            ("location" | "num_views", None, _) => return Err(format!("`{name}` needs a value, such as `{name} = 1`")),
            ("shared" | "packed", ..) => return Err(format!("WebGL has only the `std140` layout, not `{name}`")),
            (
                "binding" | "set" | "std430" | "offset" | "push_constant" | "local_size_x" | "early_fragment_tests",
                ..,
            ) => {
                return Err(format!("`{name}` belongs to GLSL ES 3.10 or Vulkan: WebGL does not have it"));
            }
            _ => return Err(format!("this `{name}` is no layout of a {} shader", self.dialect.stage.name())),
        }
        Ok(())
    }

    /// Reports the entries of a layout that `owner` cannot have.
    #[inline]
    pub(super) fn restrict_layout(&mut self, qualifiers: &Qualifiers, owner: &str, allowed: &[&str]) {
        let Some((ids, span)) = qualifiers.layout else { return };
        for name in ids.present().filter(|name| !allowed.contains(name)) {
            self.error(Rule::InvalidLayout, span, format!("{owner} cannot have the layout `{name}`"));
        }
    }

    /// A declaration with nothing but qualifiers.
    pub(super) fn default_layout(&mut self, list: List<Qualifier>) {
        let qualifiers = self.qualifiers(list, false);
        self.variable_storage(&qualifiers);
        let (ids, limit) = (qualifiers.layout_ids(), self.options.device.max_views);
        match (qualifiers.layout, qualifiers.storage) {
            (Some(_), Some((Word::Uniform, _))) => {
                self.restrict_layout(
                    &qualifiers,
                    "`uniform`",
                    &["std140", "…_major", if ids.std140 || ids.row_major.is_some() { "" } else { "num_views" }],
                );
                self.row_major = ids.row_major.unwrap_or(self.row_major);
            }
            (Some((LayoutIds { views: Some(views), .. }, span)), Some((Word::In, _))) => {
                self.restrict_layout(&qualifiers, "`in`", &["num_views"]);
                if self.tree.views.replace(views).is_some_and(|earlier| earlier != views) {
                    self.error(Rule::InvalidLayout, span, "`num_views` differs from its earlier declaration");
                } else if i64::from(views) > limit.into() {
                    self.error(Rule::InvalidLayout, span, format!("the device has at most {limit} views"));
                }
            }
            _ => {
                let last = self.syntax.qualifiers[list][list.len() - 1].token;
                self.error(Rule::Syntax, last.span, "expected a type and a name after this");
            }
        }
    }
}
