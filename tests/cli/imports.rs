//! No more than three source files import each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use syn::{Item, UseTree};

/// A path from the crate's root, such as `audit::plan`, in its parts.
type ItemPath = Vec<String>;

/// What each file's module imports.
struct Imports(BTreeMap<ItemPath, Vec<ItemPath>>);

impl Imports {
    fn of_crate(root: &Path) -> Self {
        let files = ignore::Walk::new(root).map(|entry| entry.unwrap().into_path());
        let module = |file: std::path::PathBuf| {
            let inside = file.strip_prefix(root).unwrap().with_extension("");
            let parts = inside.iter().map(|part| part.to_str().unwrap().to_owned());
            let module: ItemPath = parts.filter(|part| part != "mod" && part != "lib").collect();
            let mut imports = Vec::new();
            for item in syn::parse_file(&std::fs::read_to_string(file).unwrap()).unwrap().items {
                if let Item::Use(item) = item {
                    flatten(&item.tree, module.clone(), &mut imports);
                }
            }
            (module, imports)
        };
        let sources = files.filter(|file| file.extension().is_some_and(|ending| ending == "rs"));
        Self(sources.map(module).collect())
    }

    /// The module that defines an item, behind any re-exports. Another crate's item counts as the
    /// importing module's own.
    fn home(&self, item: &[String]) -> ItemPath {
        let length =
            (0..=item.len()).rfind(|length| self.0.contains_key(&item[..*length])).unwrap();
        let (module, rest) = item.split_at(length);
        let is_source = |import: &&ItemPath| import.last() == rest.first() && *import != item;
        let source = self.0[module].iter().find(is_source);
        source.map_or_else(|| module.to_vec(), |import| self.home(import))
    }

    fn circles(&self) -> BTreeSet<Vec<String>> {
        let homes = |imports: &[ItemPath]| imports.iter().map(|import| self.home(import)).collect();
        let edges: BTreeMap<_, BTreeSet<ItemPath>> =
            self.0.iter().map(|(module, imports)| (module, homes(imports))).collect();
        let reached_from = |start| {
            let (mut reached, mut open) = (BTreeSet::new(), vec![start]);
            while let Some(module) = open.pop() {
                open.extend(edges[module].iter().filter(|next| reached.insert(*next)));
            }
            (start, reached)
        };
        let reached: BTreeMap<_, _> = self.0.keys().map(reached_from).collect();
        let circle = |(module, others): (&&ItemPath, &BTreeSet<&ItemPath>)| {
            let mutual = others.iter().filter(|other| reached[*other].contains(*module));
            mutual.map(|other| other.join("::")).collect()
        };
        reached.iter().map(circle).collect()
    }
}

fn flatten(tree: &UseTree, mut path: ItemPath, imports: &mut Vec<ItemPath>) {
    let mut step = |part: &syn::Ident| match part.to_string().as_str() {
        "crate" => path.clear(),
        "super" => _ = path.pop(),
        "self" => {}
        name => path.push(name.to_owned()),
    };
    match tree {
        UseTree::Path(first) => {
            step(&first.ident);
            return flatten(&first.tree, path, imports);
        }
        UseTree::Group(group) => {
            return group.items.iter().for_each(|item| flatten(item, path.clone(), imports));
        }
        UseTree::Name(last) => step(&last.ident),
        UseTree::Rename(last) => step(&last.ident),
        UseTree::Glob(_) => {}
    }
    imports.push(path);
}

#[test]
fn no_import_circle_has_more_than_three_files() {
    for source in ["src", "harnesses/src"] {
        let mut circles =
            Imports::of_crate(&Path::new(env!("CARGO_MANIFEST_DIR")).join(source)).circles();
        assert!(
            circles.iter().any(|circle| circle.len() > 1),
            "no import of {source} was followed"
        );
        circles.retain(|circle| circle.len() > 3);
        assert_eq!(circles, BTreeSet::new(), "in {source}");
    }
}
