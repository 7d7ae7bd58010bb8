//! What each element of `pyro` does, seen on the model.

mod blasts;
mod choosing;
mod fire;
#[path = "../lab/mod.rs"]
mod lab;
mod matter;

const RULE_SET: &str = "pyro";

impl lab::Lab {
    fn is_blasting(&self) -> bool {
        (1..=6).any(|level| self.top(&format!("blast{level}")).is_some())
    }
}
