//! Which hardware a command means: a design on a board, or a project on disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, bail, ensure};
use sandgate_base::InputError;
use sandgate_base::document::Source;
use sandgate_constraints::Board;
use sandgate_gen::inspect::{self, Inspection};
use sandgate_gen::project::{Origin, Project};
use sandgate_sim::design::generate;
use sandgate_sim::structure::{self, OpenedProject};

use crate::Design;
use crate::designs::Designs;
use crate::output::note;
use crate::variants::VariantFlags;

const DEFAULT_BOARD: &str = "de2";

#[derive(clap::Args)]
pub struct HardwareArgs {
    /// The design [default: the first that `designs` lists, unless a scene names its own]
    #[arg(long, ignore_case = true)]
    design: Option<String>,
    #[command(flatten)]
    variants: VariantFlags,
    /// The board to wire it to: one that `boards` lists, or a file [default: de2, unless a project names its own]
    #[arg(long)]
    board: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct HardwareOrProjectArgs {
    #[command(flatten)]
    hardware: HardwareArgs,
    /// Take a project on disk, as it now stands. It is one that `gen` wrote, with its own design and board. For `sim`,
    /// `diff` and `play` it may also be any Verilog: a folder, a .qsf, a Tiny Tapeout project or one file
    #[arg(long, value_name = "PATH", conflicts_with = "design")]
    pub rtl: Option<PathBuf>,
}

/// What the arguments say of the hardware. A scene may say the rest.
pub struct Hardware<'a> {
    pub designs: &'a Designs,
    pub design: Option<Arc<dyn Design>>,
    /// Whether a flag or a project also chose the design's variant, such as sand's rule set.
    pub is_exact: bool,
    /// Whether a flag chose the variant, which then replaces a scene's own. A variant that only a project chose must
    /// be the same as the scene's.
    pub replaces_variant: bool,
    pub board: Board,
    pub saved: Option<OpenedProject>,
}

impl HardwareArgs {
    pub fn open<'a>(&self, designs: &'a Designs) -> Result<Hardware<'a>> {
        let mut design = self
            .design
            .as_deref()
            .map(|name| designs.named(name).cloned())
            .transpose()
            .map_err(|cause| anyhow!(cause))?;
        for (flag, name) in &self.variants.0 {
            let variants = designs.variants_named(flag);
            let variant = Source::open(name, Path::new(""), variants.kind())?
                .parse(|file, text| variants.parse(file, text))?;
            let (owner, chosen) = (variant.name(), design.map_or(variant.name(), |design| design.name()));
            ensure!(owner == chosen, "--{flag} is for the design `{owner}`, and not for `{chosen}`");
            design = Some(variant);
        }
        Ok(Hardware {
            designs,
            design,
            is_exact: !self.variants.0.is_empty(),
            replaces_variant: !self.variants.0.is_empty(),
            board: Board::open(self.board())?,
            saved: None,
        })
    }

    fn board(&self) -> &Path {
        self.board.as_deref().unwrap_or(DEFAULT_BOARD.as_ref())
    }

    /// The files that [`open`](Self::open) reads.
    pub fn files(&self, designs: &Designs) -> Vec<PathBuf> {
        self.variant_file(designs).into_iter().chain(Board::files(self.board())).collect()
    }

    /// The file that a flag such as `--rules` names, unless it names a built-in variant.
    pub fn variant_file(&self, designs: &Designs) -> Option<PathBuf> {
        let (flag, name) = self.variants.0.last()?;
        designs.variants_named(flag).kind().file(name, Path::new(""))
    }
}

impl HardwareOrProjectArgs {
    pub fn open<'a>(&self, designs: &'a Designs) -> Result<Hardware<'a>> {
        self.open_with(designs, structure::open)
    }

    /// Opens the hardware without checking a project's structure. A command that only speaks to a board uses this,
    /// and so needs no Verilator.
    pub fn open_unchecked<'a>(&self, designs: &'a Designs) -> Result<Hardware<'a>> {
        self.open_with(designs, |found, generated| {
            Ok(OpenedProject { project: found.beside(generated)?, faults: Vec::new() })
        })
    }

    fn open_with<'a>(
        &self,
        designs: &'a Designs,
        read: fn(&Inspection, &Project) -> Result<OpenedProject>,
    ) -> Result<Hardware<'a>> {
        let Some(folder) = &self.rtl else { return self.hardware.open(designs) };
        let found = inspect::inspect(folder)?;
        ensure!(
            self.hardware.board.is_none(),
            "--board cannot be used with a project that `gen` wrote, which has its own"
        );
        let design = design_of(&found.origin, designs, folder)?;
        ensure!(
            found.edition >= design.corrected_in(),
            "{}: the design `{}` has been corrected since this project was written, so the model no longer describes it; \
             run `sandgate gen` again",
            folder.display(),
            design.name()
        );
        let generated = generate(design.as_ref(), &found.board)?;
        let board = found.board.clone();
        Ok(Hardware {
            designs,
            design: Some(design.clone()),
            is_exact: true,
            replaces_variant: self.check_variant(design.as_ref(), designs)?,
            board,
            saved: Some(read(&found, &generated)?),
        })
    }

    /// Whether `--rtl` names something that `gen` did not write.
    pub fn is_outside(&self) -> bool {
        self.rtl.as_ref().is_some_and(|path| !inspect::is_generated(path))
    }

    /// Returns what `--rtl` and `--board` name, for Verilog that has no design of ours behind it.
    pub fn as_outside(&self) -> Result<(&Path, Option<PathBuf>)> {
        if let Some((flag, _)) = self.hardware.variants.0.first() {
            bail!("--{flag} is for sandgate's own designs, and not for other Verilog");
        }
        Ok((
            self.rtl.as_deref().ok_or_else(|| anyhow!("--rtl must name the Verilog"))?,
            self.hardware.board.clone(),
        ))
    }

    pub fn variant_file(&self, designs: &Designs) -> Option<PathBuf> {
        self.hardware.variant_file(designs)
    }

    pub fn files(&self, designs: &Designs) -> Vec<PathBuf> {
        [self.hardware.files(designs), self.rtl.iter().flat_map(|folder| inspect::files_in(folder)).collect()]
            .concat()
    }

    /// Returns whether a flag names a variant, and fails if that is not the variant that the `project` was made from.
    fn check_variant(&self, project: &dyn Design, designs: &Designs) -> Result<bool> {
        let Some((flag, name)) = self.hardware.variants.0.last() else { return Ok(false) };
        let given = self.hardware.open(designs)?.design;
        let both = project.variants().zip(given.as_ref().and_then(|given| given.variants()));
        ensure!(
            both.is_some_and(|(own, given)| own.means(given.source())),
            "the project was made from other {flag} than {}, so it is out of date. Run `gen` again",
            name.display()
        );
        Ok(true)
    }

    /// Returns the flags that chose the hardware, with their values, for a command that reproduces this run.
    pub fn flags(&self) -> Vec<(String, PathBuf)> {
        let HardwareArgs { design, variants, board } = &self.hardware;
        let own = [
            ("rtl", self.rtl.clone()),
            ("design", design.clone().map(PathBuf::from)),
            ("board", board.clone()),
        ];
        own.into_iter()
            .filter_map(|(flag, value)| Some((flag.to_owned(), value?)))
            .chain(variants.0.clone())
            .collect()
    }
}

fn design_of(origin: &Origin, designs: &Designs, folder: &Path) -> Result<Arc<dyn Design>, InputError> {
    let refuse = |cause: String| InputError::in_file(folder.display(), cause);
    let design = designs.named(&origin.design).map_err(refuse)?;
    let Some(variants) = design.variants() else { return Ok(design.clone()) };
    let name = variants.kind().name;
    let text = origin.texts.get(name).ok_or_else(|| refuse(format!("its manifest has no `{name}`")))?;
    variants.parse(&format!("the {name} in {}", folder.display()), text)
}

impl Hardware<'_> {
    /// The same board with no design chosen, on which any scene opens as its own fields say.
    pub fn board_alone(&self) -> Self {
        let (designs, board) = (self.designs, self.board.clone());
        Self { designs, design: None, is_exact: false, replaces_variant: false, board, saved: None }
    }

    /// The design that the arguments chose, or else the default. A scene may still name another.
    pub fn design(&self) -> &Arc<dyn Design> {
        self.design.as_ref().unwrap_or(self.designs.default())
    }

    /// Returns the design's project, and fails if its memories cannot fit the board.
    pub fn project(&self, design: &dyn Design) -> Result<Project> {
        let project = self.project_of_any_size(design)?;
        match project.shortage().filter(|_| self.saved.is_none()) {
            Some(shortage) => bail!(shortage),
            None => Ok(project),
        }
    }

    pub fn project_of_any_size(&self, design: &dyn Design) -> Result<Project> {
        match &self.saved {
            Some(saved) => Ok(saved.project.clone()),
            None => Ok(generate(design, &self.board)?),
        }
    }

    /// Returns the reasons why the design would not work on its board, whatever a simulation shows.
    pub fn faults(&self, design: &dyn Design) -> Result<Vec<String>> {
        match &self.saved {
            Some(saved) => Ok(saved.faults.clone()),
            None => Ok(structure::faults(&self.project_of_any_size(design)?)?),
        }
    }

    /// Prints the design's [`faults`](Self::faults), and returns true if there are none.
    pub fn is_sound(&self, design: &dyn Design) -> Result<bool> {
        let faults = self.faults(design)?;
        faults.iter().for_each(|fault| note!("FAILED  {fault}"));
        Ok(faults.is_empty())
    }
}
