//! What threads share.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Results that threads share. Two threads may both work one out.
#[derive(Debug)]
pub struct Cache<K, V>(Mutex<HashMap<K, Result<V, String>>>);

impl<K, V> Default for Cache<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    pub fn get_or(&self, key: K, make: impl FnOnce() -> Result<V, String>) -> Result<V, String> {
        let known = lock(&self.0).get(&key).cloned();
        known.unwrap_or_else(|| {
            let made = make();
            lock(&self.0).entry(key).or_insert(made).clone()
        })
    }
}

/// A panic elsewhere leaves nothing half done that matters here.
pub fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
