//! Our shaders. Each is a variant of one of two files, and is compiled when it is first drawn with.

use std::sync::LazyLock;

use fyrox::material::shader::{Shader, ShaderResource};

/// Puts `#define`s where a file has the line `#pragma variant`.
fn variant(source: &str, features: &[&str]) -> ShaderResource {
    let defines: String = features.iter().map(|feature| format!("#define {feature}\n")).collect();
    let shader = Shader::from_string(&source.replace("#pragma variant", &defines));
    ShaderResource::new_embedded(shader.expect("our shaders parse"))
}

const FLAT_SOURCE: &str = include_str!("flat.shader");
const SOLID_SOURCE: &str = include_str!("solid.shader");

/// Has no texture, which a software renderer is slow to read.
pub static FLAT: LazyLock<ShaderResource> = LazyLock::new(|| variant(FLAT_SOURCE, &[]));
pub static FLAT_TEXTURED: LazyLock<ShaderResource> = LazyLock::new(|| variant(FLAT_SOURCE, &["TEXTURED"]));
pub static SOLID: LazyLock<ShaderResource> = LazyLock::new(|| variant(SOLID_SOURCE, &[]));
pub static FILE: LazyLock<ShaderResource> = LazyLock::new(|| variant(SOLID_SOURCE, &["FROM_FILE"]));
pub static SKINNED: LazyLock<ShaderResource> = LazyLock::new(|| variant(SOLID_SOURCE, &["FROM_FILE", "SKINNED"]));
