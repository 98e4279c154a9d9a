//! Reads messages, and survives bad ones.
//!
//! `lsp-server`'s own reader ends its connection at bad JSON, allocates whatever length a header claims, and takes a
//! request with a bad `id` for a notification. Its responses cannot have the null `id` that such errors need.

use super::protocol::Failure;
use lsp_server::{ErrorCode, Message};
use serde_json::{Value, json};
use std::io::{self, BufRead, Read, Write};

/// A message, or what is wrong with it and the `id` to tell that to.
pub type Received = Result<Message, (Value, Failure)>;

/// `None` at the end of the input.
pub fn read(input: &mut impl BufRead) -> io::Result<Option<Received>> {
    let (mut length, mut bytes) = (None, Vec::new());
    loop {
        bytes.clear();
        if input.read_until(b'\n', &mut bytes)? == 0 {
            return Ok(None);
        }
        // The body of a message without a length runs into the next header.
        match String::from_utf8_lossy(&bytes).trim().to_ascii_lowercase().rsplit_once("content-length:") {
            Some((_, value)) => length = value.trim().parse::<u64>().ok(),
            None if bytes.trim_ascii().is_empty() => break,
            None => {}
        }
    }
    let Some(length) = length else {
        return Ok(Some(Err((Value::Null, Failure::new(ErrorCode::ParseError, "expected a `Content-Length`")))));
    };
    bytes.clear();
    let is_whole = input.take(length).read_to_end(&mut bytes)? as u64 == length;
    Ok(is_whole.then(|| parse(&bytes)))
}

fn parse(bytes: &[u8]) -> Received {
    let not_json = |cause| (Value::Null, Failure::new(ErrorCode::ParseError, format!("this is not JSON: {cause}")));
    let value: Value = serde_json::from_slice(bytes).map_err(not_json)?;
    let (is_object, id) = (value.is_object(), value.get("id").cloned());
    match serde_json::from_value(value) {
        Ok(message) if is_object && !(matches!(message, Message::Notification(_)) && id.is_some()) => Ok(message),
        _ => {
            let message = "expected an object with a `method`, and a string or a 32-bit integer for any `id`";
            let id = id.filter(|id| id.is_number() || id.is_string()).unwrap_or_default();
            Err((id, Failure::new(ErrorCode::InvalidRequest, message)))
        }
    }
}

pub fn refuse(id: &Value, failure: &Failure, out: &mut dyn Write) -> io::Result<()> {
    let error = json!({ "code": failure.code as i32, "message": failure.message });
    let text = json!({ "jsonrpc": "2.0", "id": id, "error": error }).to_string();
    write!(out, "Content-Length: {}\r\n\r\n{text}", text.len())?;
    out.flush()
}
