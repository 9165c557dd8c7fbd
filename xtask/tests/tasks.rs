//! The tasks as a program. Cargo builds it for this test, and `.ci/run` uses that build.

use std::process::Command;

#[test]
fn the_workspace_keeps_to_its_layout() {
    let run = Command::new(env!("CARGO_BIN_EXE_xtask")).arg("layout").output().unwrap();
    assert!(run.status.success(), "{}", String::from_utf8_lossy(&[run.stdout, run.stderr].concat()));
}
