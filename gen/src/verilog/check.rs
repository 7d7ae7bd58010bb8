//! Refuses a design that would translate, but not work on the chip as it does in simulation.

mod clocks;
mod loops;
mod names;

pub use self::clocks::clocks;
pub use self::loops::loops;
pub use self::names::names;
use super::design::{Design, Role};
use super::{Refusal, flow};

/// Refuses a register that is never assigned. It would keep whatever value the chip powered up with.
pub fn registers(design: &Design) -> Result<(), Refusal> {
    for module in design.used_modules() {
        let loaded = flow::targets(&module.statements);
        for (id, net) in module.live_nets() {
            if matches!(net.role, Role::Register { powers_up_zero: false, .. }) && !loaded.contains(&id) {
                return Err(module.refuse(id, "nothing drives it: it only ever holds its value"));
            }
        }
    }
    Ok(())
}
