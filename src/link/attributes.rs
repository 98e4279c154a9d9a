//! Gives each attribute its locations (OpenGL ES 3.0 section 2.12.5; WebGL 1.0, "Attribute Aliasing").

use super::{Attribute, Linker};
use crate::diagnostic::Rule;
use crate::options::{Stage, Version};
use crate::reflect::Variable;
use std::collections::BTreeMap;

/// The attribute at each location. A matrix has one for each column.
type Taken<'a> = BTreeMap<u64, &'a Variable>;

impl<'a> Linker<'a> {
    pub(super) fn place_attributes(&mut self) -> Vec<Attribute> {
        // GLSL ES 3.00 section 12.46: there, even an attribute that is not active needs a place of its own.
        let needs_place = |attribute: &&Variable| attribute.active || self.vertex.version == Version::Es300;
        let attributes: Vec<_> = self.vertex.attributes.iter().filter(needs_place).collect();
        let mut taken = Taken::new();
        for attribute in &attributes {
            if let Some(location) = attribute.location {
                self.claim(attribute, location.into(), &mut taken);
            }
        }
        let (mut listed, mut is_full) = (Vec::new(), false);
        // No gap for a matrix of so many columns opens before this location.
        let mut search_from = [0; 5];
        for attribute in attributes {
            let mut location = attribute.location;
            if location.is_none() && attribute.builtin.is_none() && !is_full {
                let columns = attribute.counts().vectors;
                let first = &mut search_from[columns.min(4) as usize];
                while taken.range(*first..*first + columns).next().is_some() {
                    *first += 1;
                }
                is_full = !self.claim(attribute, *first, &mut taken);
                location = Some(*first as u32);
            }
            if attribute.active {
                listed.extend(attribute.leaves().map(|leaf| Attribute { leaf, location }));
            }
        }
        listed
    }

    /// Says whether the locations were there to be had.
    fn claim(&mut self, attribute: &'a Variable, first: u64, taken: &mut Taken<'a>) -> bool {
        let (name, end, limit) = (&attribute.name, first + attribute.counts().vectors, self.device.max_vertex_attribs);
        let error = if end > limit.max(0) as u64 {
            let message = format!("`{name}` needs location {}, and `MAX_VERTEX_ATTRIBS` is {limit}", end - 1);
            self.errors.add(Stage::Vertex, Rule::LinkAttributeLimit, attribute.span, message)
        } else if let Some((location, other)) = taken.range(first..end).next() {
            let message = format!("`{name}` shares location {location} with `{}`", other.name);
            self.errors.add(Stage::Vertex, Rule::LinkAttributeOverlap, attribute.span, message).conflicts_with(
                Stage::Vertex,
                other.span,
                format!("this `{}` starts at location {}", other.ty, other.location.unwrap_or_default()),
            )
        } else {
            taken.extend((first..end).map(|location| (location, attribute)));
            return true;
        };
        if end - first > 1 {
            error.help("a matrix takes one location for each column");
        }
        false
    }
}
