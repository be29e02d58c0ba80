//! The window's thread recurses through a pasted pattern's tree. The deepest fits in the 8 MiB that
//! Linux and macOS give a main thread, but not in the 1 MiB that Microsoft's linker reserves.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    if std::env::var("CARGO_CFG_TARGET_ENV").is_ok_and(|toolchain| toolchain == "msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:{}", 8 << 20);
    }
}
