//! What has become of each mutant of a campaign.

use std::collections::BTreeMap;

use sandgate_gen::project::Project;

use super::proof;
use crate::common::faulty::Fault;

pub struct Tally {
    campaign: &'static str,
    /// The mutants that have no verdict yet.
    pub alive: Vec<Fault>,
    verdicts: BTreeMap<String, &'static str>,
    /// The survivors that are known, each with its verdict.
    listed: BTreeMap<&'static str, &'static str>,
}

impl Tally {
    /// `lists` are the texts of a harmless.txt and an undecided.txt, whose lines start with their campaign's name.
    pub fn new(campaign: &'static str, mut alive: Vec<Fault>, lists: [&'static str; 2]) -> Self {
        let listed = BTreeMap::from_iter(["argued harmless", "undecided"].into_iter().zip(lists).flat_map(
            |(verdict, list)| {
                list.lines()
                    .filter_map(move |line| Some((line.strip_prefix(campaign)?.strip_prefix(' ')?, verdict)))
            },
        ));
        let stale =
            Vec::from_iter(listed.keys().filter(|name| alive.iter().all(|mutant| mutant.name != **name)));
        assert!(stale.is_empty(), "listed, but not drawn: {stale:#?}");
        if let Ok(file) = std::env::var("MUTANTS") {
            let wanted = std::fs::read_to_string(file).unwrap();
            alive.retain(|mutant| wanted.lines().any(|line| line.ends_with(&mutant.name)));
        }
        Self { campaign, alive, verdicts: BTreeMap::new(), listed }
    }

    /// Gives the `verdict` to those of the living for which it `holds`.
    pub fn judge(&mut self, verdict: &'static str, holds: impl IntoIterator<Item = bool>) {
        let mut holds = holds.into_iter();
        let judged = self.alive.extract_if(.., |_| holds.next().unwrap());
        self.verdicts.extend(judged.map(|mutant| (mutant.name, verdict)));
        println!("{}: {} are left after those {verdict}", self.campaign, self.alive.len());
    }

    /// Judges those that Yosys can.
    pub fn prove(&mut self, project: &Project) {
        let proofs = Vec::from_iter(self.alive.iter().map(|it| proof::is_equivalent(project, it)));
        self.judge("proved equivalent", proofs);
        let refutations = Vec::from_iter(self.alive.iter().map(|it| proof::is_refuted(project, it)));
        self.judge("caught by a proof", refutations);
    }

    /// Prints every verdict. Fails unless the survivors are just those that are listed.
    pub fn close(mut self) {
        self.judge("SURVIVED", std::iter::repeat(true));
        let (campaign, mut verdicts) = (self.campaign, Vec::new());
        for (name, verdict) in self.verdicts {
            let verdict = match (verdict, self.listed.get(name.as_str())) {
                ("SURVIVED", Some(listed)) => *listed,
                (_, Some(_)) => "WRONGLY LISTED",
                (verdict, None) => verdict,
            };
            println!("{verdict:20}{campaign} {name}");
            verdicts.push(verdict);
        }
        verdicts.sort_unstable();
        for group in verdicts.chunk_by(|a, b| a == b) {
            println!("{campaign}: {} of {} {}", group.len(), verdicts.len(), group[0]);
        }
        assert!(
            !verdicts.is_empty() && !verdicts.contains(&"SURVIVED") && !verdicts.contains(&"WRONGLY LISTED")
        );
    }
}
