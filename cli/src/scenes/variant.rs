//! Chooses the variant of its design that a scene runs on, such as sand's rule set.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use sandgate_base::InputError;
use sandgate_base::document::{Source, Table};

use crate::hardware::Hardware;
use crate::output::note;
use crate::{Design, Variants};

/// Returns the variant of the `design` that a `scene` asks for, and the file that the variant is made from, if any. A
/// scene that names no variant takes the one that its starting state carries.
pub fn of_scene(
    scene: &Table,
    folder: &Path,
    design: Arc<dyn Design>,
    hardware: &Hardware,
) -> Result<(Arc<dyn Design>, Option<PathBuf>), InputError> {
    let is_saved = scene.get("saved").is_some();
    let Some(variants) = design.variants().filter(|_| is_saved || !hardware.replaces_variant) else {
        return Ok((design, None));
    };
    if let Some(source) = Source::in_scene(scene, folder, variants.kind())? {
        let own = source.parse(|file, text| variants.parse(file, text))?;
        let field = variants.kind().fields().iter().find_map(|field| scene.get(field)).unwrap_or(scene.whole);
        return Ok((chosen(own, hardware, is_saved).map_err(|cause| field.error(cause))?, source.file));
    }
    let mut files =
        design.fields().iter().filter_map(|field| Some(folder.join(scene.get(field)?.text().ok()?)));
    let carried = files.find_map(|file| carried(&file, variants, hardware));
    Ok((carried.transpose()?.unwrap_or(design.clone()), None))
}

/// Returns the variant of the `design` that a saved state is for. If the `file` does not say, the default is taken,
/// unless the state fits only other built-in variants.
pub fn of_state(
    file: &Path,
    design: &Arc<dyn Design>,
    hardware: &Hardware,
) -> Result<Arc<dyn Design>, InputError> {
    let Some(variants) = design.variants().filter(|_| !hardware.replaces_variant) else {
        return Ok(design.clone());
    };
    if let Some(carried) = carried(file, variants, hardware) {
        return carried;
    }
    if hardware.is_exact || design.resume(file).is_none() {
        return Ok(design.clone());
    }
    let (flag, built_in) = (variants.kind().name, variants.kind().built_in);
    let fits = |(name, text): &&(&str, &str)| {
        variants.parse(name, text).is_ok_and(|it| it.variants().is_some_and(|variant| variant.fits(file)))
    };
    let fitting = Vec::from_iter(built_in.iter().filter(fits).map(|(name, _)| *name));
    let flags =
        |names: &[&str]| Vec::from_iter(names.iter().map(|name| format!("`--{flag} {name}`"))).join(" or ");
    match fitting[..] {
        [first, ..] if first != built_in[0].0 => Err(InputError::in_file(
            file.display(),
            format!(
                "it does not carry its {flag}, and does not fit `{}`. Give {}",
                built_in[0].0,
                flags(&fitting)
            ),
        )),
        [first, _, ..] => {
            let (file, others) = (file.display(), flags(&fitting[1..]));
            note!(
                "note: {file} does not carry its {flag}, so it opens with `{first}`. It also fits {others}"
            );
            Ok(design.clone())
        }
        _ => Ok(design.clone()),
    }
}

fn carried(
    file: &Path,
    variants: &dyn Variants,
    hardware: &Hardware,
) -> Option<Result<Arc<dyn Design>, InputError>> {
    let own = variants
        .parse(&format!("the {} in {}", variants.kind().name, file.display()), &variants.carried_by(file)?);
    Some(own.and_then(|own| {
        chosen(own, hardware, false).map_err(|cause| InputError::in_file(file.display(), cause))
    }))
}

/// Checks the scene's `own` variant against one that a flag or a project has chosen. They must mean the same, or the
/// verdict would be about other hardware than the scene asks for.
fn chosen(own: Arc<dyn Design>, hardware: &Hardware, is_saved: bool) -> Result<Arc<dyn Design>, String> {
    let given = hardware.design();
    let Some(variants) = given.variants().filter(|_| hardware.is_exact) else { return Ok(own) };
    let name = variants.kind().name;
    match own.variants() {
        Some(own) if variants.means(own.source()) => Ok(given.clone()),
        _ if is_saved => Err(format!(
            "a saved state goes on only under its own {name}, and other {name} were chosen. Its {} opens under any",
            given.layout().state_file()
        )),
        _ => Err(format!(
            "the project was made from other {name} than these, so it is out of date. Run `gen` again, or give the \
             project's own with --{name} to run the scene on those"
        )),
    }
}
