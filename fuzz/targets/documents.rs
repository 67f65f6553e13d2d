//! Config documents in every syntax, and each harness's reading of them.
#![no_main]

use std::path::{Path, PathBuf};
use std::sync::Arc;

use harnesses::Host;
use harnesses::document::{Dialect, Document, Syntax};
use harnesses::host::Memory;
use subject::identity::Identity;
use subject::redact::Mask;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let parse = |syntax| Document::parse(Path::new("/file"), input, syntax);
    let strict = parse(Syntax::Json(Dialect::STRICT));
    if serde_json::from_slice::<serde_json::Value>(input).is_ok_and(|it| it.is_object()) {
        assert!(strict.fault.is_none(), "valid JSON was refused");
    }
    assert!(parse(Syntax::PropertyList).root.as_table().is_some());
    read_as_every_file(input);
});

/// One harness an input, since a reading takes milliseconds. The five main ones get most turns.
fn read_as_every_file(input: &[u8]) {
    let all = harnesses::all();
    let harness = all[input.len() % if input.len() % 3 == 0 { all.len() } else { 5 }];
    let (empty, _) = harness.setup(&host(Memory::default()));
    let paths: Vec<PathBuf> = empty.searched.into_iter().map(|(path, _)| path).collect();
    let host = host(paths.iter().map(|path| (path, input)).collect());
    let (setup, _) = harness.setup(&host);
    Mask::default().learn_setup(&setup, &host.env);
    setup.entries.iter().for_each(|entry| _ = Identity::of_entry(entry, Some(&host)));
}

fn host(files: Memory) -> Host {
    Host { accept_prompts: true, ..Host::new(Arc::new(files), "/home".into(), "/project".into()) }
}
