//! What every call shares: no panic gets out, and a wrong call leaves a message.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Why the last wrong call on this thread was wrong. The text lives until the next such call.
#[unsafe(no_mangle)]
pub extern "C" fn essl_last_error() -> *const c_char {
    // A call from the destructor of a thread may come after that of the message.
    LAST_ERROR.try_with(|error| error.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs the body of a call.
pub fn guard<T>(body: impl FnOnce() -> Result<T, String>) -> Option<T> {
    let result = catch_unwind(AssertUnwindSafe(body)).unwrap_or_else(|panic| {
        let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
        Err(format!("internal error in essl: {}", cause.unwrap_or("unknown")))
    });
    result.map_err(|message| LAST_ERROR.try_with(|error| error.replace(c_string(message)))).ok()
}

pub fn required<T>(argument: Option<T>, name: &str) -> Result<T, String> {
    argument.ok_or_else(|| format!("`{name}` is NULL"))
}

/// # Safety
///
/// `text` is null, or ends in a NUL and stays unchanged for `'a`.
pub unsafe fn borrow_str<'a>(text: *const c_char, name: &str) -> Result<&'a str, String> {
    let text = required((!text.is_null()).then_some(text), name)?;
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(text) }.to_str().map_err(|_| format!("`{name}` is not UTF-8"))
}

pub fn c_string(text: String) -> CString {
    CString::new(text).unwrap_or_else(|error| c_string(String::from_utf8_lossy(&error.into_vec()).replace('\0', "?")))
}

#[test]
fn a_panic_becomes_an_error() {
    assert_eq!(guard::<()>(|| panic!("broken\0")), None);
    // SAFETY: the message lives until the next wrong call.
    assert_eq!(unsafe { CStr::from_ptr(essl_last_error()) }, c"internal error in essl: broken?");
}
