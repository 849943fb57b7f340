//! `queens cpu`.

use crate::common::json;

#[test]
fn cpu_names_the_vector_levels() {
    assert_eq!(json(&["cpu"])["simd"].as_array().unwrap().last().unwrap(), "portable");
}

#[test]
fn the_memory_is_known_on_every_system() {
    assert!(json(&["cpu"])["memory_bytes"].as_u64() > queens::Exercise::free_memory());
    assert!(queens::Exercise::free_memory().is_some());
}
