//! Lays out a machine's files.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Machine;

impl Machine {
    pub fn write(&self, path: &str, text: impl AsRef<str>) -> &Self {
        self.write_bytes(path, self.fill(text.as_ref()))
    }

    /// Indented, one key a line.
    pub fn write_json(&self, path: &str, value: impl Serialize) -> &Self {
        self.write(path, serde_json::to_string_pretty(&value).unwrap() + "\n")
    }

    /// Leaves placeholders in the content alone.
    pub fn write_bytes(&self, path: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::write(self.with_parents(path), bytes).unwrap();
        self
    }

    pub fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).unwrap_or_else(|error| panic!("{path}: {error}"))
    }

    pub fn mkdir(&self, folder: &str) -> &Self {
        fs::create_dir_all(self.path(folder)).unwrap();
        self
    }

    /// A symbolic link. A relative target stays relative.
    #[cfg(unix)]
    pub fn link(&self, path: &str, target: &str) -> &Self {
        let target = if target.starts_with(['/', '@']) { self.path(target) } else { target.into() };
        std::os::unix::fs::symlink(target, self.with_parents(path)).unwrap();
        self
    }

    /// An executable shell script. One at `@BIN@/NAME` is found on `PATH`.
    #[cfg(unix)]
    pub fn script(&self, path: &str, body: &str) -> &Self {
        self.write("/lab/script", format!("#!/bin/sh\n{body}\n"));
        install_program(&self.path("/lab/script"), &self.with_parents(path));
        self
    }

    /// A command on `PATH` that ignores its arguments and starts the mock server with `tag`.
    pub fn mock_command(&self, name: &str, tag: &str) -> &Self {
        #[cfg(unix)]
        return self.script(&format!("@BIN@/{name}"), &format!("exec @SERVER@ {tag}"));
        #[cfg(windows)]
        self.write(&format!("@BIN@/{name}.cmd"), format!("@\"@SERVER@\" {tag}\r\n"))
    }

    /// Puts `toolscore` on the machine's `PATH`, for scripts, where any user can run it.
    #[cfg(unix)]
    pub fn install_toolscore(&self) -> &Self {
        let (built, own) =
            (Path::new(env!("CARGO_BIN_EXE_toolscore")), self.path("/lab/toolscore"));
        if fs::hard_link(built, &own).is_err() {
            install_program(built, &own);
        }
        self.script("@BIN@/toolscore", "exec @ROOT@/lab/toolscore \"$@\" --system-root @ROOT@")
    }

    /// What `git init` leaves in a folder, without needing git.
    pub fn git(&self, folder: &str) -> &Self {
        let config = "[core]\n\trepositoryformatversion = 0\n\tbare = false\n";
        self.write(&format!("{folder}/.git/HEAD"), "ref: refs/heads/main\n")
            .write(&format!("{folder}/.git/config"), config)
            .mkdir(&format!("{folder}/.git/objects"))
            .mkdir(&format!("{folder}/.git/refs/heads"))
    }

    fn with_parents(&self, path: &str) -> PathBuf {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }
}

/// Copies in another process. A file that this one wrote could still be open in a child that a
/// parallel test has just forked, and running it would then fail with `ETXTBSY`.
#[cfg(unix)]
pub(super) fn install_program(from: &Path, to: &Path) {
    let status = std::process::Command::new("install").args([from, to]).status().unwrap();
    assert!(status.success(), "cannot install {}", to.display());
}

#[cfg(not(unix))]
pub(super) fn install_program(from: &Path, to: &Path) {
    fs::copy(from, to).unwrap();
}
