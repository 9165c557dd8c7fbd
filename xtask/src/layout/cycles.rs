//! Finds import cycles between the files of a crate.
//!
//! A file imports another if it names an item that the other defines, directly or through re-exports. A re-export is
//! not itself an import. Tests, method calls and the insides of macros are not looked at.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::path::Path;

use anyhow::{Context, Result};
use syn::visit::{self, Visit};
use syn::{ItemMod, ItemUse, UseTree, Visibility};

/// The segments of a path. A module's own path begins with `crate`.
type Name = Vec<String>;

#[derive(Default)]
struct Module {
    children: Vec<String>,
    /// What each name that a `use` brings in stands for.
    aliases: BTreeMap<String, Name>,
    /// The paths in its code and in its private `use` items.
    mentions: Vec<Name>,
}

/// The shortest cycle through each module that is in one, as in `a -> b -> a`. `root` is the crate's `lib.rs`.
pub fn find(root: &Path) -> Result<Vec<String>> {
    let mut modules = BTreeMap::new();
    load(root, root.parent().context("no folder")?, vec!["crate".to_owned()], &mut modules)?;
    let imports_of = |(name, module): (&Name, &Module)| {
        let others = module.mentions.iter().filter_map(|path| definer(&modules, name.clone(), path));
        (name.join("::"), others.filter(|other| other != name).map(|other| other.join("::")).collect())
    };
    let imports: BTreeMap<String, BTreeSet<String>> = modules.iter().map(imports_of).collect();
    let mut seen = BTreeSet::new();
    let cycles = imports.keys().filter_map(|start| shortest_cycle(&imports, start));
    let distinct = cycles.filter(|cycle| seen.insert(BTreeSet::from_iter(cycle.clone())));
    Ok(distinct.map(|cycle| cycle.join(" -> ").replace("crate::", "")).collect())
}

/// Parses a module's file, and its children's files in `folder`.
fn load(file: &Path, folder: &Path, name: Name, modules: &mut BTreeMap<Name, Module>) -> Result<()> {
    let mut module = Module::default();
    let text = std::fs::read_to_string(file).with_context(|| file.display().to_string())?;
    module.visit_file(&syn::parse_file(&text).with_context(|| file.display().to_string())?);
    for child in &module.children {
        let folder = folder.join(child);
        let file =
            Some(folder.join("mod.rs")).filter(|it| it.exists()).unwrap_or(folder.with_extension("rs"));
        load(&file, &folder, [&name[..], std::slice::from_ref(child)].concat(), modules)?;
    }
    modules.insert(name, module);
    Ok(())
}

/// The module that defines what `path` names, seen from the module `at`. None if that is in another crate.
fn definer(modules: &BTreeMap<Name, Module>, mut at: Name, path: &[String]) -> Option<Name> {
    for (index, segment) in path.iter().enumerate() {
        let module = modules.get(&at)?;
        match segment.as_str() {
            "crate" => at.truncate(1),
            "super" => drop(at.pop()),
            "self" => {}
            _ if module.children.contains(segment) => at.push(segment.clone()),
            _ if let Some(alias) = module.aliases.get(segment).filter(|alias| alias[0] != *segment) => {
                return definer(modules, at, &[alias, &path[index + 1..]].concat());
            }
            _ => return (index > 0).then_some(at),
        }
    }
    None
}

/// By breadth-first search.
fn shortest_cycle<'a>(
    imports: &'a BTreeMap<String, BTreeSet<String>>,
    start: &'a str,
) -> Option<Vec<&'a str>> {
    let (mut queue, mut seen) = (VecDeque::from([vec![start]]), BTreeSet::new());
    while let Some(path) = queue.pop_front() {
        for next in imports[*path.last()?].iter().filter(|&next| seen.insert(next)) {
            let longer = [&path[..], &[next]].concat();
            if next == start {
                return Some(longer);
            }
            queue.push_back(longer);
        }
    }
    None
}

impl Module {
    fn add_use(&mut self, mut path: Name, tree: &UseTree, is_private: bool) {
        let (item, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.add_use(path, &step.tree, is_private);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_use(path.clone(), tree, is_private));
            }
            UseTree::Name(it) => (it.ident.to_string(), None),
            UseTree::Rename(it) => (it.ident.to_string(), Some(it.rename.to_string())),
            UseTree::Glob(_) => ("*".to_owned(), None),
        };
        path.extend(Some(item).filter(|item| item != "self"));
        self.mentions.extend(is_private.then(|| path.clone()));
        self.aliases.extend(alias.or(path.last().cloned()).map(|alias| (alias, path)));
    }
}

impl Visit<'_> for Module {
    fn visit_item_mod(&mut self, item: &ItemMod) {
        if item.content.is_none() && item.ident != "tests" {
            self.children.push(item.ident.to_string());
        }
    }

    fn visit_item_use(&mut self, item: &ItemUse) {
        self.add_use(Vec::new(), &item.tree, matches!(item.vis, Visibility::Inherited));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.mentions.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }
}

#[test]
fn a_cycle_is_found_through_a_re_export() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text);
    write("lib.rs", "mod a; mod b; pub use a::A; pub use b::B;")?;
    write("a.rs", "use crate::B; pub struct A(B);")?;
    write("b.rs", "pub struct B;")?;
    assert!(find(&folder.path().join("lib.rs"))?.is_empty());
    write("b.rs", "pub struct B(Box<super::A>);")?;
    assert_eq!(find(&folder.path().join("lib.rs"))?, ["a -> b -> a"]);
    Ok(())
}
