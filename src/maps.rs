//! Maps and sets with a fast hash. Those of `rustc_hash` make a call that is not inlined on every lookup.

use std::hash::BuildHasherDefault;

use rustc_hash::FxHasher;

pub type FxHashMap<K, V> = std::collections::HashMap<K, V, BuildHasherDefault<FxHasher>>;
pub type FxHashSet<K> = std::collections::HashSet<K, BuildHasherDefault<FxHasher>>;
