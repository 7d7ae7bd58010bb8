//! Finds the instances of the generated design in an edited one.

use std::collections::BTreeMap;

use super::circuit::Circuit;

/// Maps the path of each instance in `generated` to its path in `edited`, for those whose path has changed.
pub fn instances(generated: &Circuit, edited: &Circuit) -> BTreeMap<String, String> {
    // The twin in `edited` of each instance in `generated`. A parent comes before its children.
    let mut twins = vec![Some(0)];
    let own_name = |path: &'_ str| path.rsplit('.').next().map(String::from);
    for old in &generated.instances[1..] {
        let parent = old.parent.and_then(|parent| twins[parent]);
        // An instance that has kept its name is not taken for its renamed sibling.
        let is_siblings = |path: &str| {
            let mut siblings =
                generated.instances.iter().filter(|it| it.parent == old.parent && it.path != old.path);
            siblings.any(|it| it.module == old.module && own_name(&it.path) == own_name(path))
        };
        let free = edited.instances.iter().enumerate().filter(|(id, _)| !twins.contains(&Some(*id)));
        let likeness = free.filter_map(|(id, new)| {
            let (is_here, is_named) = (new.parent == parent, own_name(&new.path) == own_name(&old.path));
            let is_alike = new.module == old.module && !is_siblings(&new.path);
            (is_alike || (is_here && is_named)).then_some(((!is_here, !is_alike, !is_named), id))
        });
        twins.push(likeness.min().map(|(_, id)| id));
    }
    let paths =
        generated.instances.iter().zip(twins).filter_map(|(old, id)| Some((old, &edited.instances[id?])));
    paths
        .filter(|(old, new)| old.path != new.path)
        .map(|(old, new)| (old.path.clone(), new.path.clone()))
        .collect()
}
