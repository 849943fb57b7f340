//! `queens cpu`.

use crate::common::json;

#[test]
fn cpu_names_the_vector_levels() {
    assert_eq!(json(&["cpu"])["simd"].as_array().unwrap().last().unwrap(), "portable");
}
