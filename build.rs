//! Compiles `src/layer` and `src/replay` as libraries of their own for the program to embed, since
//! `cargo install` installs only programs. On Windows it also gives the program its icon.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("cargo sets {name}"))
}

fn compile(name: &str, flags: &[&str], output: &Path) -> Result<(), String> {
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.args(env::var("CARGO_ENCODED_RUSTFLAGS").unwrap_or_default().split_terminator('\x1f'));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    rustc.args([format!("src/{name}/mod.rs"), format!("--crate-name=clscope_{name}")]);
    rustc.args(["--edition=2024", &format!("--cfg={name}_library")]);
    // Clippy sees these files in the program's tests. Unwinding lets a library catch a panic.
    rustc.args(["--cap-lints=allow", "-Cpanic=unwind", "--target", &variable("TARGET")]);
    let ran = rustc.args(flags).arg("-o").arg(output).output().map_err(|error| error.to_string())?;
    if ran.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&ran.stderr).into()) }
}

/// A check from another system has no resource compiler, and an icon is not worth failing a build for.
fn embed_windows_icon() {
    const ICON: &str = "assets/icon/clscope.ico";
    println!("cargo::rerun-if-changed={ICON}");
    if cfg!(windows)
        && variable("CARGO_CFG_TARGET_OS") == "windows"
        && let Err(why) = winresource::WindowsResource::new().set_icon(ICON).compile()
    {
        println!("cargo::warning=the program has no icon ({why})");
    }
}

/// Makes `NAME.bin` of the folder `src/NAME`, for `clscope COMMAND`.
fn embed(name: &str, command: &str) {
    println!("cargo::rerun-if-changed=src/{name}");
    println!("cargo::rustc-check-cfg=cfg({name}_library)");
    let library = PathBuf::from(variable("OUT_DIR")).join(format!("{name}.bin"));
    let _ = fs::remove_file(&library);
    let flags = ["--crate-type=cdylib", "-Copt-level=3", "-Clto", "-Cembed-bitcode=yes", "-Cstrip=symbols"];
    let why = match compile(name, &flags, &library) {
        Ok(()) if library.exists() => return,
        Ok(()) => "the target has no shared libraries".into(),
        Err(why) => why,
    };
    // A check for another system has no linker, and a static program can load no OpenCL either.
    let is_static =
        env::var("CARGO_CFG_TARGET_FEATURE").is_ok_and(|features| features.contains("crt-static"));
    assert!(variable("TARGET") != variable("HOST") || is_static, "src/{name} does not build:\n{why}");
    if let Err(why) =
        compile(name, &["--crate-type=lib", "--emit=metadata"], &library.with_extension("rmeta"))
    {
        panic!("src/{name} does not compile:\n{why}");
    }
    let cause = why.lines().next().unwrap_or_default();
    println!("cargo::warning=`clscope {command}` will not work: src/{name} could not be linked ({cause})");
    fs::write(&library, []).expect("the build folder is writable");
}

fn main() {
    embed_windows_icon();
    // The replay driver includes it.
    println!("cargo::rerun-if-changed=src/catalog/errors.rs");
    std::thread::scope(|scope| {
        scope.spawn(|| embed("layer", "run"));
        embed("replay", "replay");
    });
}
