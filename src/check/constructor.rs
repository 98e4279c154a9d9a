//! Constructors (GLSL ES 3.00 section 5.4).

use super::Checker;
use crate::diagnostic::{Rule, count};
use crate::source::Span;
use crate::tree::{ExprId, ExprKind, List, Shape, Type};

impl Checker<'_> {
    pub(super) fn construct(&mut self, ty: Type, arguments: List<ExprId>, span: Span) -> ExprId {
        let fits = match ty {
            Type::Basic(shape) => self.check_components(shape, arguments, span),
            Type::Error => false,
            _ if self.tree.has_sampler(ty) || self.tree.element(ty) == Type::Void => {
                self.error(Rule::InvalidConstructor, span, format!("`{}` has no constructor", self.tree.type_name(ty)));
                false
            }
            _ => self.check_members(ty, arguments, span),
        };
        if !(fits && self.reserve_private(ty, span)) {
            return self.invalid(span);
        }
        let expr = self.derive(ExprKind::Construct(arguments), ty, span);
        self.add_folded(expr)
    }

    /// An array or a struct takes one argument, of exactly the right type, for each member.
    fn check_members(&mut self, ty: Type, arguments: List<ExprId>, span: Span) -> bool {
        let wanted = if ty.is_array() { self.tree.length(ty) as usize } else { self.tree.fields(ty).len() };
        if wanted != arguments.len() {
            let message =
                format!("`{}` takes {}, not {}", self.tree.type_name(ty), count(wanted, "argument"), arguments.len());
            self.error(Rule::InvalidConstructor, span, message);
            return false;
        }
        arguments.ids().enumerate().fold(true, |fits, (index, argument)| {
            let member = self.tree.fields(ty).get(index).map_or(self.tree.element(ty), |field| field.ty);
            fits & self.expect_type(self.tree.arguments[argument], member)
        })
    }

    #[inline]
    fn check_components(&mut self, shape: Shape, arguments: List<ExprId>, span: Span) -> bool {
        let (wanted, mut given) = (shape.components(), 0);
        for &argument in &self.tree[arguments] {
            let message = match self.tree[argument].ty {
                Type::Basic(source) if source.is_matrix() && shape.is_matrix() && arguments.len() == 1 => return true,
                Type::Basic(source) if source.is_matrix() && shape.is_matrix() => {
                    "a matrix made from a matrix takes no other argument".into()
                }
                Type::Basic(source) if given < wanted => {
                    given += source.components();
                    continue;
                }
                Type::Basic(_) => {
                    format!("`{shape}` already has its {} before this argument", count(wanted, "component"))
                }
                ty => format!("`{shape}` cannot be made from `{}`", self.tree.type_name(ty)),
            };
            self.error(Rule::InvalidConstructor, self.tree[argument].span, message);
            return false;
        }
        if given != 1 && given < wanted {
            self.error(
                Rule::InvalidConstructor,
                span,
                format!("`{shape}` needs {}, but gets {given}", count(wanted, "component")),
            );
        }
        given == 1 || given >= wanted
    }
}
