//! `essl link`

use super::arguments::Link;
use super::input::Shader;
use super::reflect::Entry;
use super::{Failure, Status};
use crate::reflect::Interface;
use std::io::Write;

pub fn run(arguments: &Link, out: &mut impl Write) -> Result<Status, Failure> {
    let options = arguments.context.options()?;
    let v = Shader::read(&arguments.vertex, &arguments.context, &options)?;
    let f = Shader::read(&arguments.fragment, &arguments.context, &options)?;
    let [Some(v), Some(f)] = [v, f].map(|s| crate::validate(&s.text, &s.options).valid().map(Interface::new)) else {
        writeln!(out, "{{\"links\":false,\"diagnostics\":[\"compile\"]}}")?;
        return Ok(Status::Errors);
    };
    let p = crate::link::link(&v, &f, &options.device);
    let j = serde_json::json!({"links": p.links(), "diagnostics": p.errors.iter().map(|e| &e.diagnostic.message).collect::<Vec<_>>(),
      "attributes": p.attributes.iter().map(|a| Entry::new(&a.leaf)).collect::<Vec<_>>(),
      "uniforms": p.uniforms.iter().map(|a| {let mut e = Entry::new(&a.leaf); e.block = a.block.map(|b| p.blocks[b].name.as_str()); e}).collect::<Vec<_>>(),
      "blocks": p.blocks.iter().map(|b| serde_json::json!({"name": b.name, "size": b.size})).collect::<Vec<_>>()});
    writeln!(out, "{j}")?;
    Ok(Status::Clean)
}
