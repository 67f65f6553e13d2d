//! Messages of runners and runtimes that tell their cause without any further evidence.

use crate::audit::diagnosis::evidence::has_any;
use crate::audit::diagnosis::{Diagnosis, Evidence};
use crate::base::redact::Safe;

pub const NO_NETWORK: &[&str] = &[
    "enotfound",
    "eai_again",
    "etimedout",
    "enetunreach",
    "econnreset",
    "npm error network",
    "dns error",
    "name resolution",
    "name or service not known",
    "network is unreachable",
    "failed to fetch",
    "fetch failed",
    "operation timed out",
];
pub const UNTRUSTED_CERTIFICATE: &[&str] = &[
    "self-signed certificate",
    "self signed certificate",
    "unable to get local issuer",
    "unable to verify the first certificate",
    "certificate verify failed",
    "invalid peer certificate",
    "unknown authority",
];

struct Known {
    /// In small letters.
    signs: &'static [&'static str],
    message: &'static str,
    fix: &'static str,
}

const KNOWN: &[Known] = &[
    Known {
        signs: &["permission denied while trying to connect to the docker"],
        message: "your account may not use the container engine",
        fix: "Join the group `docker` and log in again, or use a rootless engine",
    },
    Known {
        signs: &[
            "cannot connect to the docker daemon",
            "failed to connect to the docker",
            "is the docker daemon running",
            "connect to podman",
            "error during connect",
        ],
        message: "the container engine is not running",
        fix: "Start the engine",
    },
    Known {
        signs: &[
            "pull access denied",
            "manifest unknown",
            "no matching manifest",
            "error from registry",
            ": denied",
        ],
        message: "its image cannot be pulled",
        fix: "Check the image's name and tag. If they are right, log in to its registry again, or log out of it for a public image",
    },
    Known {
        signs: &["is already in use by container"],
        message: "another copy of its container has the same name",
        fix: "Remove `--name` and its value, and add `--rm`",
    },
    Known {
        signs: &[
            "cache folder contains root-owned files",
            "npm error code eacces",
            "npm err! code eacces",
        ],
        message: "npm may not write to its own cache",
        fix: "Make yourself the owner of the folder that `npm config get cache` names",
    },
    Known {
        signs: &["no matching version found", "there is no version of", "no matching distribution"],
        message: "its registry has no such release of the package",
        fix: "Correct the version",
    },
    Known {
        signs: &[
            "not in this registry",
            "npm error 404",
            "npm err! 404",
            "not found in the package registry",
        ],
        message: "its registry has no such package",
        fix: "Correct the package's name. For a private package, log in to its registry",
    },
    Known {
        signs: &["invalid tag name", "invalid package name", "not a valid package or extra name"],
        message: "what it names is no valid package",
        fix: "Correct the package's name. Only one with a scope starts with `@`, as `@scope/name` does",
    },
    Known {
        signs: &["error: failed to spawn"],
        message: "uv does not find the server's program in the folder that it starts in",
        fix: "Put `--directory` and the project's full path before `run`, or start a published package with `uvx`",
    },
    Known {
        signs: &["could not determine executable to run"],
        message: "npx cannot tell which program of the package to run",
        fix: "Put `-p` before the package, and the program's name after it",
    },
    Known {
        signs: &["is not provided by package", "executables are provided by"],
        message: "the package's program has another name than the package",
        fix: "Put `--from` before the package, and the program's name after it",
    },
    Known {
        signs: &["node_module_version", "could not locate the bindings file"],
        message: "a native module of it was built for another Node.js",
        fix: "Install the server again with the Node.js that starts it",
    },
    Known {
        signs: &["cannot find module", "cannot find package"],
        message: "it lacks a module",
        fix: "Install its dependencies and build it, in its own folder",
    },
    Known {
        signs: &["address already in use"],
        message: "a port that it opens is taken, often by another copy of it",
        fix: "End the other program, or give this one another port",
    },
    Known {
        signs: UNTRUSTED_CERTIFICATE,
        message: "it does not trust a certificate, as happens behind a company's proxy",
        fix: "Give it the company's certificate file in `NODE_EXTRA_CA_CERTS`, or for Python in `SSL_CERT_FILE`",
    },
    Known {
        signs: &["econnrefused", "connection refused"],
        message: "a service that it connects to refuses the connection",
        fix: "Start that service, or correct its address in the entry",
    },
    Known {
        signs: NO_NETWORK,
        message: "it cannot reach a host on the network",
        fix: "Check the connection, and the host's name if the entry gives one. Behind a proxy, give the server `HTTPS_PROXY`",
    },
    Known {
        signs: &[
            "unknown option",
            "unknown flag",
            "unknown argument",
            "unrecognized argument",
            "no such option",
            "unexpected argument",
            "unknown command",
            "invalid choice",
            "no such command",
        ],
        message: "it rejects one of its arguments",
        fix: "Correct the arguments by its `--help`, which may have changed with its release",
    },
    Known {
        signs: &["usage:", "missing command", "available commands"],
        message: "it prints its usage and ends, so a subcommand or an argument is missing",
        fix: "Add what starts its MCP server, often `mcp`, `serve` or `stdio`. Its `--help` tells",
    },
    Known {
        signs: &[
            "command not found",
            ": not found",
            "executable not found",
            "is not recognized as",
        ],
        message: "a program that it runs is not on its PATH",
        fix: "Install that program, or give the server a `PATH` that has it",
    },
    Known {
        signs: &["permission denied", "read-only file system", "operation not permitted"],
        message: "it may not read or write a file that it needs",
        fix: "Give it a folder of your own by its full path. In a container, mount one, or choose the user with `--user`",
    },
    Known {
        signs: &["no such file or directory", "does not exist"],
        message: "a file or folder that it needs does not exist",
        fix: "Create it or correct its path, and write that path in full",
    },
];

pub fn examine(evidence: &Evidence) -> Option<Diagnosis> {
    evidence.local()?;
    // A server that is still running may have got past what it logged.
    if evidence.timed_out() {
        return None;
    }
    let error = evidence.failed()?.error_line.as_ref();
    let by_error = KNOWN.iter().find(|known| error.is_some_and(|line| has_any(line, known.signs)));
    let known = by_error.map(|known| (known, error.cloned())).or_else(|| {
        let is_sign = |line: &Safe, known: &Known| {
            has_any(line, known.signs) && !has_any(line, &["warn", "info", "debug"])
        };
        KNOWN.iter().find_map(|known| {
            Some((known, Some(evidence.output().find(|line| is_sign(line, known))?)))
        })
    });
    known.map(|(known, line)| Diagnosis::fails(known.message, known.fix).shown_by(line))
}
