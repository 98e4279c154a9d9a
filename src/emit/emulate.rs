//! The built-in functions that a dialect lacks or that a driver gets wrong, written in GLSL.
//!
//! None of them branches, since an argument may be a texel that the timing check has kept away from every branch.

use super::Emitter;
use super::symbols::Spelling;
use crate::options::Version;
use crate::tree::{Builtin, ExprId, List, ScalarType, Shape, Type};

/// The functions that the output calls.
#[derive(Default)]
pub struct Emulated(Vec<(Builtin, Shape, Spelling, &'static str)>);

impl Emitter<'_> {
    /// The function to call instead of a built-in, if there is one.
    #[inline]
    pub(super) fn emulation(&mut self, function: Builtin, arguments: List<ExprId>) -> Option<Spelling> {
        let shape = self.tree[self.tree[arguments][0]].ty.shape()?;
        let (workarounds, size) = (self.options.workarounds, usize::from(shape.rows));
        let lacks = |version| self.target.is_before(version);
        let definition = match function {
            Builtin::Abs if workarounds.emulate_abs_int && shape.scalar == ScalarType::Int => ABS,
            Builtin::Atan if workarounds.emulate_atan2 && arguments.len() == 2 => ATAN,
            Builtin::Isnan if workarounds.emulate_isnan => ISNAN[usize::from(size > 1)],
            Builtin::Inverse if lacks(140) => INVERSE[size - 2],
            Builtin::Determinant if lacks(150) => DETERMINANT[size - 2],
            Builtin::PackUnorm2x16 if lacks(410) => PACK_UNORM,
            Builtin::UnpackUnorm2x16 if lacks(410) => UNPACK_UNORM,
            Builtin::PackSnorm2x16 if lacks(420) => PACK_SNORM,
            Builtin::UnpackSnorm2x16 if lacks(420) => UNPACK_SNORM,
            Builtin::PackHalf2x16 if lacks(420) => PACK_HALF,
            Builtin::UnpackHalf2x16 if lacks(420) => UNPACK_HALF,
            _ => return None,
        };
        Some(self.emulated_name(function, shape, definition))
    }

    #[cold]
    fn emulated_name(&mut self, function: Builtin, shape: Shape, definition: &'static str) -> Spelling {
        if let Some(known) = self.emulated.0.iter().find(|known| (known.0, known.1) == (function, shape)) {
            return known.2;
        }
        if definition.contains("Bits") {
            self.require(330, "GL_ARB_shader_bit_encoding");
        }
        let name = self.symbols.numbered(function.name());
        self.emulated.0.push((function, shape, name, definition));
        name
    }

    pub(super) fn emulated_functions(&mut self) {
        // GLSL ES 1.00 may lack `highp`, and its default here is the highest that the shader uses.
        let precision = if self.is_desktop() || self.tree.version == Version::Es100 { "" } else { "highp " };
        for (_, shape, name, definition) in std::mem::take(&mut self.emulated.0) {
            let text = definition
                .replace("highp ", precision)
                .replace('@', &self.tree.type_name(Type::Basic(shape)))
                .replace('#', &shape.rows.to_string())
                .replace('$', self.symbols.text(name));
            self.out.extend([&text, "\n"]);
        }
    }
}

// In these, `$` is the function's name, `@` the type of its first argument and `#` the size of that type.

const ABS: &str = "highp @ $(highp @ x) { return x * sign(x); }";

/// Finds the angle in the first octant, then reflects it.
const ATAN: &str = "highp @ $(highp @ y, highp @ x) {
  highp @ far = max(abs(x), abs(y));
  highp @ angle = atan(min(abs(x), abs(y)) / (far + (1.0 - sign(far))));
  angle = abs((1.0 - step(abs(y), abs(x))) * 1.5707964 - angle);
  angle = abs((1.0 - step(0.0, x)) * 3.1415927 - angle);
  return angle * (2.0 * step(0.0, y) - 1.0);
}";

const ISNAN: [&str; 2] = [
    "bool $(highp float x) { return (floatBitsToUint(x) & 0x7fffffffu) > 0x7f800000u; }",
    "bvec# $(highp @ x) { return greaterThan(floatBitsToUint(x) & 0x7fffffffu, uvec#(0x7f800000u)); }",
];

const DETERMINANT: [&str; 3] = [
    "float $(mat2 m) { return m[0].x * m[1].y - m[1].x * m[0].y; }",
    "float $(mat3 m) { return dot(m[0], cross(m[1], m[2])); }",
    "float $(mat4 m) {
  return dot(cross(m[0].xyz, m[1].xyz), m[2].xyz * m[3].w - m[3].xyz * m[2].w)
    + dot(cross(m[2].xyz, m[3].xyz), m[0].xyz * m[1].w - m[1].xyz * m[0].w);
}",
];

const INVERSE: [&str; 3] = [
    "mat2 $(mat2 m) { return mat2(m[1].y, -m[0].y, -m[1].x, m[0].x) / (m[0].x * m[1].y - m[1].x * m[0].y); }",
    "mat3 $(mat3 m) {
  mat3 rows = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
  return transpose(rows) / dot(m[0], rows[0]);
}",
    "mat4 $(mat4 m) {
  vec3 a = m[0].xyz, b = m[1].xyz, c = m[2].xyz, d = m[3].xyz;
  vec3 s = cross(a, b), t = cross(c, d), u = a * m[1].w - b * m[0].w, v = c * m[3].w - d * m[2].w;
  mat4 rows = mat4(cross(b, v) + t * m[1].w, -dot(b, t), cross(v, a) - t * m[0].w, dot(a, t),
    cross(d, u) + s * m[3].w, -dot(d, s), cross(u, c) - s * m[2].w, dot(c, s));
  return transpose(rows) / (dot(s, v) + dot(t, u));
}",
];

const PACK_UNORM: &str = "uint $(vec2 v) {
  uvec2 bits = uvec2(round(clamp(v, 0.0, 1.0) * 65535.0));
  return bits.x | bits.y << 16;
}";

const UNPACK_UNORM: &str = "vec2 $(uint p) { return vec2(p & 0xffffu, p >> 16) / 65535.0; }";

const PACK_SNORM: &str = "uint $(vec2 v) {
  uvec2 bits = uvec2(ivec2(round(clamp(v, -1.0, 1.0) * 32767.0)));
  return bits.x & 0xffffu | bits.y << 16;
}";

const UNPACK_SNORM: &str = "vec2 $(uint p) { return max(vec2(ivec2(p << 16, p) >> 16) / 32767.0, -1.0); }";

/// Rounds to the nearest even. A half below 2^-14 is subnormal, and counts in units of 2^-24.
const PACK_HALF: &str = "uint $(vec2 v) {
  uvec2 size = floatBitsToUint(v) & 0x7fffffffu;
  uvec2 small = uvec2(roundEven(uintBitsToFloat(min(size, 0x38800000u)) * 16777216.0));
  uvec2 normal = clamp(size, 0x38800000u, 0x47800000u) - 0x38800000u;
  uvec2 bits = small + (normal + 0xfffu + (normal >> 13 & 1u) >> 13);
  bits |= uvec2(greaterThan(size, uvec2(0x7f800000u))) << 9 | floatBitsToUint(v) >> 16 & 0x8000u;
  return bits.x | bits.y << 16;
}";

const UNPACK_HALF: &str = "vec2 $(uint p) {
  uvec2 bits = uvec2(p & 0xffffu, p >> 16), size = bits & 0x7fffu;
  uvec2 normal = (size << 13) + 0x38000000u * (1u + uvec2(greaterThanEqual(size, uvec2(0x7c00u))));
  vec2 value = mix(uintBitsToFloat(normal), vec2(size) / 16777216.0, lessThan(size, uvec2(0x400u)));
  return uintBitsToFloat(floatBitsToUint(value) | (bits & 0x8000u) << 16);
}";
