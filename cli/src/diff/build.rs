//! Builds what each plan runs on. Plans of the same design share that.

use anyhow::{Result, ensure};
use sandgate_gen::project::Project;
use sandgate_sim::compile::Build;
use sandgate_sim::design::origin;
use sandgate_sim::fit;

use super::checker::{Checker, EngineName};
use super::{Args, Case, Plan, Purpose, choice};
use crate::hardware::Hardware;
use crate::output::note;
use crate::{progress, scenes};

/// Returns a case and a checker for each of the `plans`, in their order.
pub(super) fn all(
    args: &Args,
    plans: Vec<Plan>,
    hardware: &Hardware,
    workers: usize,
    warnings: &mut Vec<String>,
) -> Result<(Vec<Case>, Vec<Checker>)> {
    ensure!(!args.options.scramble || args.engine != Some(EngineName::Lanes), "--scramble is for Verilator");
    let (mut built, origins) =
        (vec![None; plans.len()], Vec::from_iter(plans.iter().map(|it| origin(it.opened.design.as_ref()))));
    while let Some(first) = built.iter().position(Option::is_none) {
        let mut project = hardware.project(plans[first].opened.design.as_ref())?;
        if args.netlist {
            project = progress::waiting("synthesizing", || fit::netlist(&project))?;
        }
        let numbers = Vec::from_iter((0..plans.len()).filter(|number| origins[*number] == origins[first]));
        let own = Vec::from_iter(numbers.iter().map(|number| &plans[*number]));
        let builder = Builder { args, project: &project, workers, scenes: plans.len() };
        for (number, checker) in numbers.into_iter().zip(builder.checkers(&own)?) {
            built[number] = Some((project.clone(), checker));
        }
    }
    let case = |(mut plan, (project, checker)): (Plan, (Project, Checker))| {
        let lacked = scenes::keep_to_board(&plan.argument, &mut plan.opened.scene, &project);
        warnings.extend(
            lacked.filter(|_| args.purpose == Purpose::Diff).inspect(|warning| note!("warning: {warning}")),
        );
        (Case { plan, project }, checker)
    };
    Ok(plans.into_iter().zip(built.into_iter().flatten()).map(case).unzip())
}

struct Builder<'a> {
    args: &'a Args,
    project: &'a Project,
    workers: usize,
    /// How many scenes the whole run has, of any design.
    scenes: usize,
}

impl Builder<'_> {
    fn checkers(&self, plans: &[&Plan]) -> Result<Vec<Checker>> {
        let Self { args, project, .. } = *self;
        let implied = (args.netlist || args.options.scramble).then_some(EngineName::Verilator);
        let engines = match args.engine.or(implied) {
            Some(engine) => vec![engine; plans.len()],
            None => choice::fastest(project, plans, self.threads(), self.slices())?,
        };
        let on_lanes = plans.iter().zip(&engines).filter(|(_, engine)| **engine == EngineName::Lanes);
        let lanes = self.lanes(&Vec::from_iter(on_lanes.map(|(plan, _)| *plan)))?;
        let needs_verilator = lanes.is_none() || engines.contains(&EngineName::Verilator);
        let verilator = needs_verilator.then(|| self.verilator(plans)).transpose()?;
        let checker = |engine| lanes.as_ref().filter(|_| engine == EngineName::Lanes).or(verilator.as_ref());
        Ok(engines.into_iter().filter_map(checker).cloned().collect())
    }

    /// Returns `None` if there are no `plans`, or if lanes were only the default's choice and cannot be built.
    fn lanes(&self, plans: &[&Plan]) -> Result<Option<Checker>> {
        if plans.is_empty() {
            return Ok(None);
        }
        let (vectors, is_forced) = (choice::vectors(plans, self.threads())?, self.args.engine.is_some());
        match Checker::lanes(self.project, vectors, self.args.options.seed(), self.threads()) {
            Err(error) if !is_forced => {
                note!("note: {error}");
                Ok(None)
            }
            built => Ok(Some(built?)),
        }
    }

    fn verilator(&self, plans: &[&Plan]) -> Result<Checker> {
        let is_continued = plans.iter().any(|plan| plan.span.to < plan.whole.to);
        let has_seams = !self.project.is_edited && (self.slices() > 1 || is_continued);
        let simulator =
            self.args.options.simulator(self.project, &plans[0].opened.scene, Build::Fast, has_seams)?;
        Ok(Checker::Verilator(simulator.into(), self.slices()))
    }

    /// How many threads each scene has on lanes. Scenes run side by side unless `--slice` gives each all the jobs.
    fn threads(&self) -> usize {
        if self.args.slice { self.workers } else { (self.workers / self.scenes).max(1) }
    }

    /// How many slices of a scene Verilator runs at once.
    fn slices(&self) -> usize {
        if self.args.slice && !self.project.is_edited { self.workers } else { 1 }
    }
}
